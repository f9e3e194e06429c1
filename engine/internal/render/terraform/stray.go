package terraform

import (
	"maps"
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

// strays are the templates with Terraform's directives that no module of the tree is known to render.
type strays struct {
	tree  template.Tree
	vars  map[string]*yaml.Node
	files []string
}

var directive = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%\{~?\s*end(?:if|for)\s*~?\}`) })

func findStrays(tree template.Tree, vars template.Vars, projects []*project) template.Project {
	s := &strays{tree: tree}
	for _, name := range tree.Paths() {
		if !tree.Relevant(name) || slices.ContainsFunc(projects, func(p *project) bool { return p.Owns(name) }) {
			continue
		}
		file, fault := template.Read(tree, name)
		if fault == nil && strings.Contains(file.Content, "%{") && directive().MatchString(file.Content) && (path.Ext(name) == ".tftpl" || isTemplate(file)) {
			s.files = append(s.files, name)
		}
	}
	if len(s.files) == 0 {
		return nil
	}
	s.vars = vars.Nodes()
	return s
}

// isTemplate reports whether a file parses as a template. One that does not may be a script that writes Terraform's files.
func isTemplate(file *source.File) bool {
	return len(eval.Failing(catalog.Newest(), []eval.Job{{Language: hcl.Language(), Do: func(r *eval.Run) {
		hcl.Template(r, file.Text(), r.Unknown("vars", source.Span{}), noFiles{})
	}}})) == 0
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
		vars := eval.NewMap(source.Span{})
		vars.Map.Open = true
		for _, key := range slices.Sorted(maps.Keys(given)) {
			vars.Map.Set(eval.Plain(key), r.Input(key, r.FromYAML(given[key], nil)))
		}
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

func (noFiles) Rendered(*eval.Run, *source.File, source.Text, bool) {}
