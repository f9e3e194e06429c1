package salt

import (
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/memo"
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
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
	// vetted are the other files that Salt must be able to read to apply the states.
	vetted []string
	// unlisted are the pillar files that no top file leads to.
	unlisted  map[string]bool
	mentioned memo.Map[string, bool]
}

func newProject(tree template.Tree, vars template.Vars, dir string) *project {
	p := &project{dir: dir, tree: tree, language: jinja.Language(), given: vars.Nodes(), owned: map[string]bool{}, homes: map[string]bool{}, unlisted: map[string]bool{}}
	p.language.IsVersion = eval.NamesVersion
	p.library = &jinja.Library{Tree: tree, Options: jinja.Options{Load: p.include}}
	return p
}

// addFiles takes in the files below the project's folder, and reports whether any is relevant.
func (p *project) addFiles(pillars []string) bool {
	states := slices.DeleteFunc(slices.Clone(template.Below(p.tree, p.dir)), func(name string) bool {
		return !strings.HasSuffix(name, ".sls") || slices.Contains(pillars, name)
	})
	sourced := p.sourceNames(states)
	for _, name := range states {
		top, _, _ := strings.Cut(name, "/")
		p.homes[top] = true
	}
	var tops []string
	for _, name := range pillars {
		switch p.owned[name] = true; {
		case !within(name, path.Dir(p.dir)):
		case path.Base(name) == "top.sls":
			tops = append(tops, name)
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
	p.findUnlisted(tops)
	p.vetted = slices.Concat(p.neighbours(states), tops, p.pillars)
	return true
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
	return strings.Contains(states, "managed") || strings.Contains(states, "serialize")
}

// offers reports whether a file that may configure a component has the name, or starts with it.
func (p *project) offers(name string, prefix bool) bool {
	return name != "" && slices.ContainsFunc(p.sources, func(t string) bool {
		return path.Base(t) == name || prefix && strings.HasPrefix(path.Base(t), name)
	})
}

func (p *project) Dir() string { return p.dir }

func (p *project) Owns(path string) bool { return p.owned[path] }

// Version returns the version that the user's values, the pillar or the defaults state.
func (p *project) Version() (stated source.Text) {
	if len(p.given)+len(p.pillars)+len(p.defaults) == 0 {
		return stated
	}
	eval.Evaluate(eval.Watching(p.language, &stated), func(r *eval.Run) {
		m := p.newMinion("")
		m.pillar(r)
		for _, name := range p.defaults {
			r.Inputs("", m.data(r, name))
		}
	})
	return stated
}

// Render follows the states, and then checks alone the templates that they leave out.
func (p *project) Render(target catalog.Minor) template.Rendering {
	used := map[string]bool{}
	var jobs []eval.Job
	job := func(name string, do func(*minion, *eval.Run)) {
		jobs = append(jobs, eval.Job{Span: template.Whole(name), Language: p.language, Do: func(r *eval.Run) {
			do(p.newMinion(name), r)
			for _, read := range r.Reads() {
				used[read] = true
			}
		}})
	}
	for _, name := range p.states {
		job(name, (*minion).apply)
	}
	result := eval.Explore(target, jobs)
	jobs = nil
	for _, name := range p.templates {
		if !used[name] {
			job(name, (*minion).renderAlone)
		}
	}
	result.Add(eval.Explore(target, jobs))
	jobs = nil
	for _, name := range p.vetted {
		job(name, (*minion).vet)
	}
	result.Unchecked = append(result.Unchecked, eval.Explore(target, eval.Failing(target, jobs)).Unchecked...)
	return result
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

func (p *project) Clusters() []template.Cluster {
	return []template.Cluster{{Version: p.Version(), Render: p.Render}}
}
