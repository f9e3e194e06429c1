package talos

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// maxPatched is how many bytes of patches the machines of one file may get in all.
const maxPatched = 16 << 20

type planner struct {
	*frontend.Site
	// embedded finds a file that lies in another by where its text starts.
	embedded map[position]*model.File
	// whole finds any other by its path, and by the one that it has without the suffix of a template.
	whole map[string]*model.File
	// layers holds the files that a recipe has taken.
	layers map[*model.File]*layer
	// patched counts towards maxPatched for each file of the tree.
	patched map[string]int
}

type position struct {
	path   string
	offset int
}

// startOf returns where a text starts, but for white space.
func startOf(text source.Text) position {
	at := text.TrimSpace()
	if span := at.Slice(0, min(1, at.Len())).Span(); !span.IsZero() {
		return position{span.File.Path, span.Start}
	}
	return position{}
}

// plan makes recipes of the starts of the tools, and then one of each file that none of those has taken.
func plan(site *frontend.Site) {
	starts := site.Take(talos)
	if len(starts) == 0 {
		return
	}
	p := &planner{
		Site: site, embedded: map[position]*model.File{}, whole: map[string]*model.File{},
		layers: map[*model.File]*layer{}, patched: map[string]int{},
	}
	for _, file := range site.Files {
		if at := startOf(file.Text); file.Embedded && at.path != "" {
			p.embedded[at] = file
		} else if plain := path.Join(path.Dir(file.Path), file.Name); !file.Embedded {
			p.whole[file.Path], p.whole[plain] = file, cmp.Or(p.whole[plain], file)
		}
	}
	var recipes []*recipe
	var commands, others []*model.Launch
	for _, start := range starts {
		if len(start.Args) > 0 {
			commands = append(commands, start)
		} else if own, isTool := p.recipesOfTool(start); isTool {
			recipes = append(recipes, own...)
		} else {
			others = append(others, start)
		}
	}
	recipes = append(recipes, p.recipesOfCommands(commands)...)
	for _, start := range others {
		if len(start.Config) > 0 || p.layers[start.From] == nil && !site.Claimed(start.From) {
			recipes = append(recipes, p.recipeAlone(start))
		}
	}
	p.addPlans(recipes)
}

func (p *planner) addPlans(recipes []*recipe) {
	loose := looseIn(recipes)
	var machines []*machine
	for _, r := range recipes {
		if p.spend(r, r.cost()) {
			m := newMachine(r, loose.near(r))
			m.installed, machines = p.installed(m.config), append(machines, m)
		}
	}
	remarkOnWorkers(machines)
	for _, m := range machines {
		if plan := m.plan(); plan != nil {
			p.Plans = append(p.Plans, plan)
		}
	}
}

func (p *planner) recipesOfTool(start *model.Launch) (recipes []*recipe, isTool bool) {
	if len(start.Config) > 0 {
		if node := start.Config[0].Node; isProviderObject(frontend.HeaderOf(node)) {
			return p.recipesOfProviderObject(start.From, node), true
		} else if isTerraformBlock(frontend.HeaderOf(node)) {
			return []*recipe{p.recipeOfTerraformBlock(start)}, true
		}
		return nil, false
	}
	for _, d := range start.From.Documents {
		switch h := frontend.HeaderOf(d.Node); {
		case isTalconfig(h):
			return grouped(p.recipesOfTalhelper(start.From, d.Node)), true
		case isTopf(h):
			return grouped(p.recipesOfTopf(start.From, d.Node)), true
		case isOmni(h):
			return grouped(p.recipesOfOmni(start.From)), true
		}
	}
	return nil, false
}

func (p *planner) recipeAlone(start *model.Launch) *recipe {
	l := layerOf(start.From)
	if len(start.Config) > 0 {
		l = &layer{file: start.From, nodes: []*yaml.Node{start.Config[0].Node}}
	}
	r := &recipe{name: start.From.Path, from: start.From, anchor: start.Anchor, layers: []*layer{l}}
	if l.isWhole() {
		r.base = noBase
	}
	return r
}

// take returns the layer of a file, which may be nil, and keeps the file from being checked alone.
func (p *planner) take(file *model.File) *layer {
	if p.layers[file] == nil {
		p.layers[file] = layerOf(file)
	}
	return p.layers[file]
}

// takeBeside takes the file at a path that is relative to the folder of another.
func (p *planner) takeBeside(from *model.File, name string) *layer {
	return p.takeAt(path.Join(path.Dir(from.Path), name))
}

// takeAt takes the file at a path of the tree, or the template that gives it.
func (p *planner) takeAt(name string) *layer {
	return p.take(cmp.Or(p.whole[name], p.Index.At(name), p.Index.At(name+".j2")))
}

// takeInline takes a patch that is written as a string.
func (p *planner) takeInline(text source.Text) *layer {
	if yaml.IsBlank(text.String()) {
		return &layer{}
	}
	return p.take(p.embedded[startOf(text)])
}

// grouped makes one recipe of those whose patches are the same where they reach a component.
func grouped(recipes []*recipe) (groups []*recipe) {
	index, names := map[string]*recipe{}, map[*recipe][]string{}
	ofRole := map[role]int{}
	for _, r := range recipes {
		var key strings.Builder
		key.WriteString(string(r.role))
		for _, l := range r.layers {
			if l.matters() {
				fmt.Fprintf(&key, " %p", l)
			}
		}
		group := index[key.String()]
		if group == nil {
			group, groups = r, append(groups, r)
			index[key.String()] = r
			ofRole[r.role]++
		}
		names[group] = append(names[group], r.name)
	}
	for _, group := range groups {
		if all := names[group]; len(all) > 1 && ofRole[group.role] == 1 {
			group.name = string(group.role)
		} else if len(all) > 1 {
			group.name = fmt.Sprintf("%s and %d more", all[0], len(all)-1)
		}
	}
	return groups
}

// matters reports whether a layer may change what a component gets, or whether a later patch applies.
func (l *layer) matters() bool {
	return l.unknown || slices.ContainsFunc(l.nodes, func(node *yaml.Node) bool {
		if !node.Is(yaml.Map) || isKind(node.Get("kind").String()) {
			return true
		}
		return slices.ContainsFunc([]string{"machine", "cluster"}, func(top string) bool {
			return slices.ContainsFunc(node.Get(top).Members(), func(entry yaml.Entry) bool { return sections()[top][entry.Key.String()].form != otherForm })
		})
	})
}

// spend counts some bytes towards maxPatched, and reports whether a recipe's file is within it. Passing it is reported once.
func (p *planner) spend(r *recipe, bytes int) bool {
	before := p.patched[r.from.Path]
	if p.patched[r.from.Path] += bytes; before <= maxPatched && before+bytes > maxPatched {
		p.Unchecked = append(slices.Clip(p.Unchecked), source.Note{Span: r.anchor, Message: fmt.Sprintf("its machines get more than %d bytes of patches in all", maxPatched)})
	}
	return before+bytes <= maxPatched
}

// stack gives a recipe the layers of some lists, unless its file is past the limit. Even an empty layer costs something.
func (p *planner) stack(r *recipe, lists ...[]*layer) {
	const leastCost = 16
	for _, list := range lists {
		if !p.spend(r, leastCost*len(list)) {
			return
		}
	}
	r.layers = slices.Concat(lists...)
}
