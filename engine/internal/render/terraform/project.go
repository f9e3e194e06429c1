package terraform

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/paths"
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// project is modules that call each other.
type project struct {
	*bearing
	dir  string
	vars map[string]*yaml.Node
	// owned holds the modules' files and those that they render or install. templates lists the ones that they render.
	owned     map[string]bool
	templates []string
	clusters  []template.Cluster
	faults    []source.Error
	coverage  eval.Coverage
	// anywhere holds the text that any cluster has in any branch, and guessed that which is there or not by a condition
	// that the values do not decide.
	anywhere, guessed marks
	// taken holds what the surveys have found each block to emit, by its symbol.
	taken map[string]taken
}

func newProject(l *layout, group []*unit, vars template.Vars) *project {
	p := &project{dir: group[0].dir, vars: vars.Nodes(), owned: map[string]bool{}, anywhere: marks{}, guessed: marks{}, taken: map[string]taken{}}
	modules, byUnit := make([]*module, len(group)), map[*unit]*module{}
	for i, u := range group {
		modules[i] = load(l.tree, u)
		byUnit[u] = modules[i]
		p.dir = path.Join(append([]string{"."}, strings.Split(p.dir, "/")[:paths.SharedStart(p.dir, u.dir)]...)...)
	}
	called := map[*module]bool{}
	for _, m := range modules {
		for _, b := range m.blocks {
			if b.kind != callKind {
				continue
			}
			if callee := byUnit[l.callee(m.dir, b.source)]; callee != nil && callee != m {
				b.callee, called[callee] = callee, called[callee] || !showsUse(m.dir, callee.dir)
			}
		}
	}
	sets := map[*module][]*valueSet{}
	for i, m := range modules {
		if !called[m] || len(l.tfvars[group[i]]) > 0 {
			sets[m] = l.valueSets(m, l.tfvars[group[i]])
		}
	}
	p.bearing = newBearing(l, modules, sets)
	p.surveyAll(modules, sets)
	return p
}

func load(tree template.Tree, u *unit) *module {
	m := newModule(u.dir, u.files...)
	switch first := u.files[0]; {
	case isModuleFile(first):
		m.load(tree)
	case !isValuesFile(first):
		m.loadTerragrunt(tree)
	default:
		// Its values are handed to a module that is not in the tree.
		if body := m.parse(tree, first); body != nil && len(body.Attributes) > 0 {
			m.add(&block{address: callKind + ".values", kind: callKind, name: body.Attributes[0].Name, body: body})
		}
	}
	return m
}

// surveyAll finds the clusters, and the files that are theirs.
func (p *project) surveyAll(modules []*module, sets map[*module][]*valueSet) {
	templates := map[string]bool{}
	var roots []*root
	for _, m := range modules {
		p.own(m.files, m.faults)
		for _, name := range p.namedTemplates(m) {
			templates[name] = true
		}
		var plan *plan
		for _, set := range sets[m] {
			if p.own(set.files, set.faults); plan == nil {
				plan = p.planOf(m)
			}
			t := newRoot(p, plan, set)
			roots = append(roots, t)
			maps.Copy(templates, t.found.templates)
			for name := range t.found.written {
				p.owned[name] = p.owned[name] || p.tree.Relevant(name)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(templates)) {
		if p.tree.Relevant(name) {
			p.owned[name], p.templates = true, append(p.templates, name)
		}
	}
	p.addClusters(roots)
}

// own takes some files, with the faults of those that may be about a component.
func (p *project) own(files []string, faults []source.Error) {
	for _, name := range files {
		p.owned[name] = true
	}
	for _, fault := range faults {
		file, err := p.tree.Read(fault.Span.File.Path)
		if err == nil && !p.mentions(file.Content) && len(p.namedIn(file.Content)) == 0 {
			continue
		}
		fault = template.Unreadable("file", "HCL", &fault)
		// A tfvars file may be one for people to fill in.
		if err != nil || isValuesFile(file.Path) || !p.configures(file.Content) || isOtherDialect(file.Content) {
			fault = template.Doubtful(fault)
		}
		if !slices.Contains(p.faults, fault) {
			p.faults = append(p.faults, fault)
		}
	}
}

var otherDialect = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)\{\{|\{%|<%|\$\{[A-Z_]+\}|^\s*"[^"\n]+"\s*(?:\{|=\s*"\$\{)|^\s*type\s*=\s*"(?:string|list|map)"|=\s*"\$\{[\w.]+\}"\s*$`)
})

// isOtherDialect reports whether a file is written for Terraform 0.11, which had a laxer syntax, or is itself a template.
func isOtherDialect(content string) bool { return otherDialect().MatchString(content) }

var templateCall = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^template(?:file|\s*=\s*(?:"\$\{)?file)\(\s*"(?:\$\{path\.\w+\}/)?([^"$]+)"`)
})

// namedTemplates returns the templates whose paths a module spells out, whether its values lead to them or not.
func (p *project) namedTemplates(m *module) (names []string) {
	for _, name := range m.files {
		if file, err := p.tree.Read(name); err == nil && len(m.faults) == 0 {
			for _, written := range matchesAt(strings.ReplaceAll(file.Content, "(\n", "("), "template", templateCall()) {
				if name := path.Join(m.dir, written); p.tree.Relevant(name) && isTemplate(p.tree, name) {
					names = append(names, name)
				}
			}
		}
	}
	return names
}

func (p *project) addClusters(roots []*root) {
	var all []*cluster
	for _, t := range roots {
		all = append(all, t.clusters()...)
	}
	if len(all) == 0 && len(p.templates)+len(p.faults) > 0 && len(roots) > 0 {
		all = []*cluster{{root: roots[0], isFirst: true}}
	}
	hasReal := map[*module]bool{}
	for _, c := range all {
		hasReal[c.top] = hasReal[c.top] || !c.set.isSample()
	}
	last := len(all) - 1
	for last > 0 && all[last].set.isSample() && hasReal[all[last].top] {
		last--
	}
	for i, c := range all {
		c.nth, c.isLast = i, i == last
		described := c.describe(len(all) > 1)
		described.Sample = c.set.isSample() && hasReal[c.top]
		p.clusters = append(p.clusters, described)
	}
}

func (p *project) Dir() string { return p.dir }

func (p *project) Owns(name string) bool { return p.owned[name] }

func (p *project) Clusters() []template.Cluster { return p.clusters }
