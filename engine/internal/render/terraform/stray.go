package terraform

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/hcl"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// strays are the templates in Terraform's language that no module of the tree is known to render.
type strays struct {
	tree  template.Tree
	vars  map[string]*yaml.Node
	files []string
}

var directive = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%\{~?\s*end(?:if|for)\s*~?\}`) })

var call = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{[a-z][a-z0-9]+\(`) })

// hasOwnSyntax reports whether a file has Terraform's directives or, if it is named as a template, calls of its functions.
func hasOwnSyntax(file *source.File) bool {
	isNamed := slices.Contains([]string{".tftpl", ".tpl", ".tmpl"}, path.Ext(file.Path))
	return strings.Contains(file.Content, "%{") && directive().MatchString(file.Content) || isNamed && call().MatchString(file.Content)
}

func findStrays(tree template.Tree, vars template.Vars, projects []*project) template.Project {
	s := &strays{tree: tree}
	for _, name := range tree.Paths() {
		if !tree.Relevant(name) || slices.ContainsFunc(projects, func(p *project) bool { return p.Owns(name) }) {
			continue
		}
		file, fault := template.Read(tree, name)
		// One that does not parse may be a script that writes Terraform's files.
		if fault == nil && hasOwnSyntax(file) && (path.Ext(name) == ".tftpl" || isTemplate(tree, name)) {
			s.files = append(s.files, name)
		}
	}
	if len(s.files) == 0 {
		return nil
	}
	s.vars = vars.Nodes()
	return s
}

func isTemplate(tree template.Tree, name string) (parses bool) {
	if file, fault := template.Read(tree, name); fault == nil {
		eval.Evaluate(hcl.Language(), func(r *eval.Run) { parses = hcl.IsTemplate(r, file.Text()) })
	}
	return parses
}

func (s *strays) Dir() string { return "." }

func (s *strays) Owns(name string) bool {
	_, found := slices.BinarySearch(s.files, name)
	return found
}

func (s *strays) Clusters() []template.Cluster {
	return []template.Cluster{{FilesFirst: true, Render: func(target catalog.Minor) template.Rendering {
		var jobs []eval.Job
		for _, name := range s.files {
			jobs = append(jobs, strayJob(s.tree, s.vars, name, hcl.Language()))
		}
		return eval.Explore(target, jobs)
	}}}
}

// strayJob renders a template with the user's values alone.
func strayJob(tree template.Tree, given map[string]*yaml.Node, name string, language *eval.Language) eval.Job {
	return eval.Job{Span: template.Whole(name), Language: language, Do: func(r *eval.Run) {
		file, fault := template.Read(tree, name)
		if fault != nil {
			r.Skip(*fault)
			return
		}
		vars := eval.NewSupplied("vars", source.Span{}, func(r *eval.Run, key string, at source.Span) (eval.Value, bool) {
			if given[key] == nil {
				return r.Unknown(key, at), true
			}
			r.ReadAt(given[key].Span())
			return r.Input(key, r.FromYAML(given[key], nil)), true
		})
		if text := hcl.Template(r, file.Text(), vars, noFiles{}); text.Kind == eval.String {
			place := tree.Signs().PlaceOf(name)
			r.Emit(template.Output{ID: name, Template: name, Name: place.Name, Machine: place.Machine, Install: place.Install, Text: text.Text})
		}
	}}
}

// noFiles is the [hcl.Host] of a template whose module is not known.
type noFiles struct{}

func (noFiles) Resolve(r *eval.Run, names []string, at source.Span) (eval.Value, int) {
	return r.Unknown(names[0], at), 1
}

func (noFiles) File(*eval.Run, eval.Value) *source.File { return nil }

func (noFiles) Files(*eval.Run, eval.Value) ([]string, bool) { return nil, false }

func (noFiles) Rendered(*source.File) {}
