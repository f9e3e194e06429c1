package gotemplate

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/parallel"
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// This file finds the templates that no known tool renders, such as those of gomplate or of a Go program. All that they
// are given is unknown, but for the user's values.

const statementSyntax = `\{\{-?\s*(?:if|range|with|define|block|template|include)\s[^}]*[.$"]`

var (
	statement = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(statementSyntax) })
	// ownLine matches a statement that starts a line.
	ownLine   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^[ \t]*` + statementSyntax) })
	reference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{(?:[^}'"]*[\s(])?-?\$?\.[A-Za-z_]`) })
)

// Shows reports whether a text has an action that only Go's templates have, and no statement of Jinja's or Terraform's.
func Shows(content string) bool {
	return strings.Contains(content, "{{") && !signs.ContainsAny(content, []string{"{% ", "{%-", "%{ ", "%{~"}) &&
		(statement().MatchString(content) || reference().MatchString(content))
}

func hasSuffix(name string) bool {
	return slices.Contains([]string{".tpl", ".tmpl", ".gotmpl", ".gotpl", ".template"}, path.Ext(name)) || strings.Contains(path.Base(name), ".tmpl.") || strings.Contains(path.Base(name), ".tpl.")
}

// strays is what the stray templates of a tree share.
type strays struct {
	tree   template.Tree
	vars   template.Vars
	parsed template.Parsed[*File]
}

// stray is a project of one template.
type stray struct {
	*strays
	path string
	file *File
	// fault says why it does not parse.
	fault *source.Error
	// defines returns those of the files around it.
	defines func() map[string]*Template
}

// FindStrays returns a project for each Go template outside a chart that may configure a component.
func FindStrays(tree template.Tree, vars template.Vars) (found []template.Project) {
	all := &strays{tree: tree, vars: vars}
	for _, p := range parallel.Map(slices.DeleteFunc(slices.Clone(tree.Paths()), func(name string) bool { return !tree.Relevant(name) }), all.find) {
		if p != nil {
			found = append(found, p)
		}
	}
	return found
}

// find returns nil for a file that is no such template. So it does for one with only placeholders, which the front ends read as well.
func (s *strays) find(name string) *stray {
	file, err := s.tree.Read(name)
	if err != nil || !Shows(file.Content) || s.inChart(name) || signs.IsSourceOrProse(s.tree.Signs().PlaceOf(name).Name) {
		return nil
	}
	content, hasVars := file.Content, len(s.vars.Files)+len(s.vars.Values) > 0
	switch {
	case hasSuffix(name) && (hasVars || statement().MatchString(content)):
	case !ownLine().MatchString(content) && !hasVars, writesTemplates(name, content), path.Ext(name) == ".patch":
		return nil
	}
	configures := s.tree.Signs().ShowsComponent(content) || !strings.Contains(content, "apiVersion:") && s.tree.Signs().MayConfigure(content)
	if !configures && path.Ext(name) != ".gotmpl" {
		return nil
	}
	p := &stray{strays: s, path: name}
	p.file, p.fault = s.parsed.Get(s.tree, name, Parse)
	if p.fault != nil && (!configures || strings.Contains(p.fault.Message, "undefined variable") && !hasSuffix(name)) {
		return nil
	}
	// Defines that are only parts of objects say nothing by themselves.
	if p.fault == nil && p.file.Blank() && !s.tree.Signs().MayConfigure(content) {
		return nil
	}
	if p.isForOthers(file) {
		return nil
	}
	p.defines = sync.OnceValue(p.findDefines)
	return p
}

func (s *strays) inChart(name string) bool {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if path.Base(dir) == "templates" && template.Has(s.tree, path.Join(path.Dir(dir), "Chart.yaml")) {
			return true
		}
	}
	return false
}

// writesTemplates reports whether a file may be a script that hands its actions to another program.
func writesTemplates(name, content string) bool {
	return signs.ContainsAny(content, []string{"go-template", "--format", "--template"}) ||
		(path.Ext(name) == ".sh" || strings.HasPrefix(content, "#!")) && strings.Contains(content, "<<") && !strings.Contains("/"+name, "/templates/")
}

// isForOthers reports whether the actions of a file are for another program to evaluate. In a file that is YAML as it
// stands they lie in strings, and are taken to be, unless its name says otherwise or they shape a component's file in what is no object.
func (p *stray) isForOthers(file *source.File) bool {
	documents, fault := yaml.Parse(file.Text())
	if fault != nil || !slices.ContainsFunc(documents, func(document *yaml.Node) bool { return document.Is(yaml.Map) || document.Is(yaml.List) }) {
		return false
	}
	return p.fault != nil || strings.Contains(file.Content, "kind: ClusterClass") ||
		!hasSuffix(p.path) && !slices.ContainsFunc(documents, func(document *yaml.Node) bool {
			return document.Is(yaml.Map) && document.Get("kind") == nil && p.shapesFile(document)
		})
}

// shapesFile reports whether a string in a node is a component's file with statements.
func (p *stray) shapesFile(node *yaml.Node) bool {
	return ownLine().MatchString(node.String()) && p.tree.Signs().ShowsComponent(node.String()) ||
		slices.ContainsFunc(node.Elements(), p.shapesFile) ||
		slices.ContainsFunc(node.Members(), func(entry yaml.Entry) bool { return p.shapesFile(entry.Value) })
}

// findDefines reads the templates in the file's own folder and the one above it. The nearest define of a name wins.
func (p *stray) findDefines() map[string]*Template {
	defines := map[string]*Template{}
	for _, dir := range []string{path.Dir(p.Dir()), p.Dir()} {
		for _, name := range template.Below(p.tree, dir) {
			if path.Dir(name) != dir || !hasSuffix(name) {
				continue
			}
			if file, fault := p.parsed.Get(p.tree, name, Parse); fault == nil {
				maps.Copy(defines, file.Defines)
			}
		}
	}
	return defines
}

func (p *stray) Dir() string { return path.Dir(p.path) }

func (p *stray) Owns(name string) bool { return name == p.path }

func (p *stray) Clusters() []template.Cluster {
	var cluster template.Cluster
	asks := false
	language := Language()
	watching := eval.Watching(language, &cluster.Version)
	notes := watching.IsVersion
	watching.IsVersion = func(name string, v eval.Value) bool {
		asks = asks || language.IsVersion(name, v)
		return notes(name, v)
	}
	uses := eval.Begin(catalog.Newest(), p.jobs(watching)).Baseline().UsesTarget
	cluster.FilesFirst = !asks && !uses
	cluster.Render = func(target catalog.Minor) template.Rendering { return eval.Explore(target, p.jobs(language)) }
	return []template.Cluster{cluster}
}

// jobs returns one for the file's body or, if it only has defines, for each that none of them calls.
func (p *stray) jobs(language *eval.Language) (jobs []eval.Job) {
	add := func(do func(*eval.Run)) {
		jobs = append(jobs, eval.Job{Span: template.Whole(p.path), Language: language, Do: do})
	}
	switch {
	case p.fault != nil:
		add(func(r *eval.Run) { r.Skip(p.unreadable()) })
	case !p.file.Blank():
		add(func(r *eval.Run) { r.Emit(p.output("", p.render(r, p.file.Template))) })
	default:
		uncalled := maps.Clone(p.file.Defines)
		for _, define := range p.file.Defines {
			for _, name := range define.Calls {
				delete(uncalled, name)
			}
		}
		for _, name := range slices.Sorted(maps.Keys(uncalled)) {
			add(func(r *eval.Run) {
				if text := p.render(r, uncalled[name]); p.tree.Signs().MayConfigure(text.String()) {
					r.Emit(p.output(name, text))
				}
			})
		}
	}
	return jobs
}

// unreadable is certain only if the file's name says that it is a template.
func (p *stray) unreadable() source.Error {
	reason := Unreadable("template", p.fault)
	if reason.IsFault() && (!hasSuffix(p.path) || strings.Contains(reason.Message, "undefined variable")) && source.Conflict(reason.Span.File.Text()) == nil {
		return template.Doubtful(reason)
	}
	return reason
}

func (p *stray) render(r *eval.Run, t *Template) source.Text {
	engine := &Engine{Lookup: func(_ *eval.Run, name string) *Template { return p.defines()[name] }}
	given := opened(Given(r, p.vars, Integers, nil))
	if _, found := given.Map.Get("Values"); !found && len(given.Map.Entries()) > 0 {
		values := r.Copy(given)
		values.Map.Open = true
		given.Map.Set(eval.Plain("Values"), values)
	}
	return engine.Render(r, t, p.file, Partial(given))
}

// opened lets the user's maps have more members, but for those that hold only scalars, such as flags.
func opened(v eval.Value) eval.Value {
	for _, entry := range v.Map.Entries() {
		if entry.Value.Kind >= eval.List {
			opened(entry.Value)
			v.Map.Open = true
		}
	}
	return v
}

func (p *stray) output(define string, text source.Text) template.Output {
	place := p.tree.Signs().PlaceOf(p.path)
	if define != "" {
		place.Name = "defined.yaml"
	}
	return template.Output{ID: p.path + ":" + define, Template: p.path, Name: place.Name, Machine: place.Machine, Install: place.Install, Text: text}
}
