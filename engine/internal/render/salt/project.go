package salt

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/memo"
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/fleet"
	"github.com/kubevet/kubevet/engine/internal/render/jinja"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

type project struct {
	dir      string
	tree     template.Tree
	library  *jinja.Library
	language *eval.Language
	given    map[string]*yaml.Node
	owned    map[string]bool
	// homes are the top folders of the tree that hold states.
	homes map[string]bool
	// states and sources are those that may configure a component. templates are the sources that are never read as plain files.
	states, sources, templates []string
	// defaults are the files named defaults.yaml.
	pillars, defaults []string
	// allStates has the states that do not matter too.
	allStates, stateTops, pillarTops []string
	nodegroups                       func() map[string]*yaml.Node
	// vetted are the other files that Salt must be able to read to apply the states.
	vetted []string
	// unlisted are the pillar files that no top file leads to.
	unlisted  map[string]bool
	mentioned memo.Map[string, bool]
}

func newProject(tree template.Tree, vars template.Vars, dir string) *project {
	p := &project{dir: dir, tree: tree, language: jinja.Language(), given: vars.Nodes(), owned: map[string]bool{}, homes: map[string]bool{}, unlisted: map[string]bool{}}
	p.language.IsVersion, p.nodegroups = eval.NamesVersion, sync.OnceValue(p.findNodegroups)
	p.library = &jinja.Library{Tree: tree, Options: jinja.Options{Load: p.include}}
	return p
}

// addFiles takes in the files below the project's folder, and reports whether any is relevant.
func (p *project) addFiles(pillars []string) bool {
	states := slices.DeleteFunc(slices.Clone(template.Below(p.tree, p.dir)), func(name string) bool {
		return !strings.HasSuffix(name, ".sls") || isAmong(name, pillars)
	})
	sourced := p.sourceNames(states)
	for _, name := range states {
		top, _, _ := strings.Cut(name, "/")
		if p.homes[top] = true; path.Base(name) == "top.sls" {
			p.stateTops = append(p.stateTops, name)
		}
	}
	// The folder of an environment lies one deeper than the pillar's.
	around := path.Dir(p.dir)
	if isStateFolder(around) && !slices.ContainsFunc(pillars, func(name string) bool { return within(name, around) }) {
		around = path.Dir(around)
	}
	for _, name := range pillars {
		switch p.owned[name] = true; {
		case !within(name, around):
		case path.Base(name) == "top.sls":
			p.pillarTops = append(p.pillarTops, name)
		default:
			p.pillars = append(p.pillars, name)
		}
	}
	for _, name := range template.Below(p.tree, p.dir) {
		switch {
		case p.owned[name]:
			continue
		case strings.HasSuffix(name, ".sls"):
		case path.Base(name) == "defaults.yaml":
			p.defaults = append(p.defaults, name)
		case !p.tree.Relevant(name) || !p.besideStates(name) || !p.addSource(name, sourced[path.Base(name)]):
			continue
		}
		p.owned[name] = true
	}
	p.states = slices.DeleteFunc(slices.Clone(states), func(name string) bool { return !p.matters(name) })
	if len(p.states)+len(p.templates) == 0 {
		return false
	}
	p.findUnlisted(p.pillarTops)
	p.allStates, p.vetted = states, slices.Concat(p.neighbours(states), p.pillarTops, p.pillars)
	return true
}

func isAmong(name string, sorted []string) bool {
	_, found := slices.BinarySearch(sorted, name)
	return found
}

// sourceNames returns the base names that follow salt:// in some states.
func (p *project) sourceNames(states []string) map[string]bool {
	names := map[string]bool{}
	for _, state := range states {
		if file, err := p.tree.Read(state); err == nil {
			for line := range strings.Lines(file.Content) {
				names[sourceName(line)] = true
			}
		}
	}
	return names
}

// sourceName returns the base name in a line's salt:// address, or "".
func sourceName(line string) string {
	if _, url, found := strings.Cut(line, "salt://"); found {
		return path.Base(strings.Trim(url, "\"' \r\n"))
	}
	return ""
}

// addSource notes a file that a state may install, and reports whether it is the project's.
func (p *project) addSource(name string, sourced bool) bool {
	templated := jinja.HasSuffix(name) || hasStatements(p.tree, name)
	if path.Base(name) == "map.jinja" || !p.library.MayConfigure(name) {
		return templated
	}
	if p.sources = append(p.sources, name); templated || sourced {
		p.templates = append(p.templates, name)
	}
	return templated || sourced
}

// besideStates keeps a tree whose root is the repository's from claiming the templates of other tools.
func (p *project) besideStates(name string) bool {
	if p.dir != "." {
		return true
	}
	top, _, _ := strings.Cut(name, "/")
	return top == name || p.homes[top]
}

// matters reports whether a state file may write a file of a component.
func (p *project) matters(name string) bool {
	file, err := p.tree.Read(name)
	if err != nil {
		return p.tree.Relevant(name)
	}
	for line := range strings.Lines(file.Content) {
		sourced := sourceName(line) != ""
		prefix, _, computed := strings.Cut(sourceName(line), "{{")
		if sourced && (computed && prefix == "" && strings.Contains(file.Content, "kube") || p.offers(prefix, computed)) {
			return true
		}
		// The name of a state, or its name argument.
		if installed := strings.TrimRight(line, ":\"' \r\n"); strings.Contains(installed, "/") && !sourced && p.tree.Signs().NamesComponent(path.Base(installed)) && writesFiles(file.Content) {
			return true
		}
	}
	return p.tree.Relevant(name) && p.tree.Signs().MayConfigure(file.Content) && (writesFiles(file.Content) || strings.Contains(file.Content, "apiVersion") || strings.Contains(file.Content, "command"))
}

func writesFiles(states string) bool {
	return signs.ContainsAny(states, []string{"managed", "serialize", "file.append", "file.replace", "file.line"})
}

// offers reports whether a file that may configure a component has the name, or starts with it.
func (p *project) offers(name string, prefix bool) bool {
	return name != "" && slices.ContainsFunc(p.sources, func(t string) bool {
		return path.Base(t) == name || prefix && strings.HasPrefix(path.Base(t), name)
	})
}

func (p *project) Dir() string { return p.dir }

func (p *project) Owns(path string) bool { return p.owned[path] }

// Clusters follows the states on each node, and then checks alone the templates that they leave out.
func (p *project) Clusters() []template.Cluster { return fleet.Clusters(p.fleet) }

func (p *project) fleet(withGroups bool) fleet.Fleet {
	h := p.readHighstate()
	used := map[string]bool{}
	job := func(name string, v *view, do func(*minion, *eval.Run)) eval.Job {
		return eval.Job{Span: template.Whole(name), Language: p.language, Do: func(r *eval.Run) { do(p.newMinion(name, v), r) }}
	}
	f := h.groups(withGroups)
	// A job is known by its place, which has to be the same on every node.
	places := make([]source.Span, len(p.states))
	for i, name := range p.states {
		places[i] = template.Whole(name)
	}
	f.Profile = func(hosts fleet.Hosts) fleet.Profile {
		v, gets := h.viewOf(hosts), h.gets(hosts)
		profile := fleet.Profile{Key: v.key(gets), Version: v.version}
		for i, name := range p.states {
			profile.Jobs = append(profile.Jobs, fleet.Job{Gets: gets[i], Job: eval.Job{Span: places[i], Language: p.language, Do: func(r *eval.Run) {
				p.newMinion(name, v).apply(r)
				for _, read := range r.Reads() {
					used[read] = true
				}
			}}})
		}
		return profile
	}
	// What is on no node may get any file.
	common, anywhere := h.viewOf(h.all), h.viewOf(h.all)
	anywhere.optional = slices.Concat(h.loose, slices.DeleteFunc(slices.Clone(h.data), func(a assignment) bool { return len(a.hosts) == 0 || !h.content(a).relevant }))
	f.Rest = func(target catalog.Minor) template.Rendering {
		var jobs []eval.Job
		for _, name := range p.templates {
			if !used[name] {
				jobs = append(jobs, job(name, anywhere, (*minion).renderAlone))
			}
		}
		return eval.Explore(target, jobs)
	}
	f.Unchecked = func(target catalog.Minor) []source.Error {
		var jobs []eval.Job
		for _, name := range p.vetted {
			jobs = append(jobs, job(name, common, (*minion).vet))
		}
		return eval.Explore(target, eval.Failing(target, jobs)).Unchecked
	}
	return f
}

// version returns the one that the user's values, the minions' pillar or the defaults state.
func (v *view) version() (stated source.Text, isDefault bool) {
	if len(v.given)+len(v.pillars)+len(v.defaults) == 0 {
		return stated, false
	}
	eval.Evaluate(eval.Watching(v.language, &stated), func(r *eval.Run) {
		m := v.newMinion("", v)
		m.pillar(r)
		isDefault = stated.Len() == 0
		for _, name := range v.defaults {
			r.Inputs("", m.data(r, name))
		}
	})
	return stated, isDefault
}

// locate finds a file by its path below some file root, which is one of the folders above from.
func (p *project) locate(name, from string) (string, bool) {
	for dir := path.Dir(from); ; dir = path.Dir(dir) {
		if candidate := path.Join(dir, name); template.Has(p.tree, candidate) && (dir != path.Dir(from) || !template.Has(p.tree, path.Join(p.dir, name)) || strings.HasPrefix(name, ".")) {
			return candidate, true
		}
		if dir == "." || dir == "/" {
			candidate := path.Join(p.dir, name)
			return candidate, template.Has(p.tree, candidate)
		}
	}
}

func (p *project) include(r *eval.Run, name string, at source.Span) *jinja.Template {
	if found, ok := p.locate(strings.TrimPrefix(name, "salt://"), at.File.Path); ok {
		return p.library.File(r, found)
	}
	return nil
}
