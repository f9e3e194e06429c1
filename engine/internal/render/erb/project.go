// Package erb evaluates the templates of Chef cookbooks and BOSH jobs, each on
// its own, with the default values of its cookbook or job.
package erb

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/ruby"
	"github.com/kubevet/kubevet/engine/internal/render/scriptlet"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// tool is what renders a project's templates.
type tool interface {
	trim() scriptlet.Trim
	// helpers returns the methods that a template can call, for one run.
	helpers(r *eval.Run) ruby.Helpers
	// emit hands over what a template gave.
	emit(r *eval.Run, output template.Output)
}

type project struct {
	tool
	dir       string
	tree      template.Tree
	given     map[string]*yaml.Node
	templates []string
	parsed    template.Parsed[eval.Node]
}

// Find returns the cookbooks and jobs that have something to do with Kubernetes' components.
func Find(tree template.Tree, vars template.Vars) []template.Project {
	byDir := map[string][]string{}
	for _, name := range tree.Paths() {
		if at := strings.LastIndex("/"+name, "/templates/"); at >= 0 && ruby.IsTemplate(name) {
			byDir[path.Clean(name[:at])] = append(byDir[path.Clean(name[:at])], name)
		}
	}
	var projects []template.Project
	for _, dir := range slices.Sorted(maps.Keys(byDir)) {
		p := &project{dir: dir, tree: tree, templates: byDir[dir]}
		switch {
		case !slices.ContainsFunc(p.templates, tree.Relevant):
			continue
		case len(template.Below(tree, path.Join(dir, "recipes"))) > 0 || template.Has(tree, path.Join(dir, "metadata.rb")):
			p.tool = &cookbook{project: p}
		case template.Has(tree, path.Join(dir, "spec")):
			p.tool = &job{project: p}
		default:
			continue
		}
		p.given = vars.Nodes()
		projects = append(projects, p)
	}
	return projects
}

func (p *project) Dir() string { return p.dir }

func (p *project) Owns(path string) bool {
	_, found := slices.BinarySearch(p.templates, path)
	return found
}

// Version returns the version among the default values.
func (p *project) Version() (stated source.Text) {
	eval.Evaluate(eval.Watching(language(), &stated), func(r *eval.Run) { p.helpers(r) })
	return stated
}

func language() *eval.Language {
	l := ruby.Language()
	l.IsVersion = func(name string, v eval.Value) bool { return eval.NamesVersion(strings.TrimPrefix(name, "node."), v) }
	return l
}

func (p *project) Render(target catalog.Minor) template.Rendering {
	var jobs []eval.Job
	for _, name := range p.templates {
		if p.tree.Relevant(name) {
			jobs = append(jobs, eval.Job{Span: template.Whole(name), Language: language(), Do: func(r *eval.Run) { p.render(r, name) }})
		}
	}
	return eval.Explore(target, jobs)
}

func (p *project) render(r *eval.Run, name string) {
	program, fault := p.parsed.Get(p.tree, name, func(text source.Text) (eval.Node, *source.Error) { return ruby.ParseERB(text, p.trim()) })
	if fault != nil {
		p.skip(r, template.Unreadable("template", "ERB", fault))
		return
	}
	scope := &eval.Scope{Host: p.helpers(r), Resolve: p.variable}
	p.emit(r, ruby.Alone(name, ruby.Render(r, r.Language, program, scope)))
}

// skip reports a file that is not checked. It fails the check only if the project has a component.
func (p *project) skip(r *eval.Run, reason source.Error) {
	if !slices.ContainsFunc(p.templates, func(name string) bool { return template.Configures(p.tree, name, ruby.InstalledName(name)) }) {
		reason = template.Doubtful(reason)
	}
	r.Skip(reason)
}

// variable returns an instance variable, which a recipe would pass.
func (p *project) variable(r *eval.Run, name string, at source.Span) (eval.Value, bool) {
	name, isOurs := strings.CutPrefix(name, "@")
	if !isOurs {
		return eval.Value{}, false
	}
	if node, ok := p.given[name]; ok {
		r.ReadAt(node.Span())
		return r.Input(name, r.FromYAML(node, nil)), true
	}
	return r.Unknown(name, at), true
}

func (p *project) Clusters() []template.Cluster {
	return []template.Cluster{{Version: p.Version(), Render: p.Render}}
}
