package helm

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/gotemplate"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

const helmfileSuffix = ".gotmpl"

func isHelmfile(name string) bool {
	extension := path.Ext(strings.TrimSuffix(name, helmfileSuffix))
	return (extension == ".yaml" || extension == ".yml") && (strings.HasPrefix(path.Base(name), "helmfile") || path.Base(path.Dir(name)) == "helmfile.d")
}

// environment is one of a helmfile's. Its values are for the helmfile's templates, and not for the charts.
type environment struct {
	name string
	// values are maps, or nil for a file that cannot be read.
	values []*yaml.Node
}

// dot returns what a template of helmfile's sees.
func (e environment) dot(r *eval.Run, release source.Text) eval.Value {
	values := eval.NewMap(source.Span{})
	for _, node := range e.values {
		r.ReadAt(node.Span())
		values = r.Merge(values, gotemplate.Data(r, node, gotemplate.Integers, nil), true)
		values.Map.Open = values.Open() || node == nil
	}
	values = r.Input(".StateValues", values)
	fields := members{"Values": values, "StateValues": values, "Environment": object(0, members{"Name": eval.Plain(e.name), "Values": values})}
	if release.Len() > 0 {
		fields["Release"] = object(0, members{"Name": eval.NewString(release)})
	}
	return object(0, fields)
}

// helmfileReleases returns what a helmfile installs from the tree's charts, in each of its environments.
func (s *shelf) helmfileReleases(name string) (releases []*release) {
	documents, _ := s.renderHelmfile(name, environment{name: "default", values: []*yaml.Node{nil}})
	environments := s.environments(name, documents)
	for _, e := range environments {
		documents, guess := s.renderHelmfile(name, e)
		for _, document := range documents {
			for _, item := range document.Get("releases").Elements() {
				c := s.charts[path.Join(path.Dir(name), item.Get("chart").String())]
				if c == nil || item.Get("chart") == nil || item.Get("installed").String() == "false" {
					continue
				}
				r := &release{chart: c, path: name, installedAs: item.Get("name").Text(), namespace: item.Get("namespace").Text(), supposes: guess}
				if r.name = source.Display(r.installedAs.String()); len(environments) > 1 {
					r.name += " in " + e.name
				}
				r.layers = s.helmfileLayers(r, item, e)
				releases = append(releases, r)
			}
		}
	}
	return releases
}

// renderHelmfile returns a helmfile's documents, and a condition that was guessed for them, if any was.
func (s *shelf) renderHelmfile(name string, e environment) (documents []*yaml.Node, guess model.Atom) {
	file, fault := s.templates.Get(s.tree, name, gotemplate.Parse)
	if fault != nil {
		return nil, guess
	}
	language := gotemplate.Language()
	language.IsVersion = nil
	rendering := eval.Begin(catalog.Newest(), []eval.Job{{Span: template.Whole(name), Language: language, Do: func(r *eval.Run) {
		r.Emit(template.Output{Text: (&gotemplate.Engine{Incomplete: true}).Render(r, file.Template, file, e.dot(r, source.Text{}))})
	}}}).Baseline().Baseline
	for _, output := range rendering {
		for _, part := range yaml.Split(output.Text) {
			more, _ := yaml.Parse(part)
			documents = append(documents, more...)
		}
		if len(output.Branches) > 0 {
			guess = output.Branches[0].Condition[0]
		}
	}
	return documents, guess
}

// environments returns those of a helmfile and of its bases, or the default one.
func (s *shelf) environments(name string, documents []*yaml.Node) (all []environment) {
	valuesOf := func(list *yaml.Node) (values []*yaml.Node) {
		for _, item := range list.Elements() {
			if !item.Is(yaml.Map) {
				item, _ = s.document(path.Join(path.Dir(name), item.String()))
			}
			values = append(values, item)
		}
		return values
	}
	for _, document := range documents {
		for _, base := range document.Get("bases").Elements() {
			more, _ := s.document(path.Join(path.Dir(name), base.String()))
			documents = append(documents, more)
		}
	}
	var shared []*yaml.Node
	for _, document := range documents {
		shared = append(shared, valuesOf(document.Get("values"))...)
	}
	for _, document := range documents {
		for _, entry := range document.Get("environments").Members() {
			all = append(all, environment{entry.Key.String(), slices.Concat(shared, valuesOf(entry.Value.Get("values")), make([]*yaml.Node, len(entry.Value.Get("secrets").Elements())))})
		}
	}
	if len(all) == 0 {
		return []environment{{"default", append(shared, nil)}}
	}
	return all
}

func (s *shelf) helmfileLayers(r *release, item *yaml.Node, e environment) (layers []layer) {
	if inherited := item.Get("inherit").Elements(); len(inherited) > 0 {
		layers = append(layers, hidden(inherited[0].Get("template").Text()))
	}
	fill := strings.NewReplacer("{{.Release.Name}}", r.installedAs.String(), "{{.Environment.Name}}", e.name)
	for _, values := range slices.Concat(item.Get("values").Elements(), item.Get("valuesTemplate").Elements()) {
		switch name := path.Join(path.Dir(r.path), fill.Replace(strings.ReplaceAll(values.String(), " ", ""))); {
		case values.Is(yaml.Map):
			layers = append(layers, inline(values))
		case strings.HasSuffix(name, helmfileSuffix) && template.Has(s.tree, name):
			layers = append(layers, templatedValues{name, e})
		case template.Has(s.tree, name) || item.Get("missingFileHandler") == nil:
			layers = append(layers, s.fileLayer(name, values.Text()))
		}
	}
	for _, secrets := range item.Get("secrets").Elements() {
		layers = append(layers, s.fileLayer(path.Join(path.Dir(r.path), secrets.String()), secrets.Text()))
	}
	for _, set := range item.Get("set").Elements() {
		layers = append(layers, setting{name: set.Get("name").Text(), value: cmp.Or(set.Get("value"), yaml.NewUnknown(set.Span())).Value})
	}
	return layers
}

// templatedValues are a file that helmfile renders first.
type templatedValues struct {
	path        string
	environment environment
}

func (l templatedValues) apply(s *session, values eval.Value) {
	s.evidence.expanded = append(s.evidence.expanded, l.path)
	file, fault := s.templates.Get(s.tree, l.path, gotemplate.Parse)
	if fault != nil {
		s.Skip(gotemplate.Unreadable("template", fault))
		values.Map.Open = true
		return
	}
	node, fault := s.ParseSole((&gotemplate.Engine{Incomplete: true}).Render(s.Run, file.Template, file, l.environment.dot(s.Run, s.release.installedAs)))
	if fault != nil {
		s.SkipRendered(template.Unreadable("template's output", "YAML", fault))
		values.Map.Open = true
	} else if node.Is(yaml.Map) {
		s.overlay(values, s.data(node))
	}
}
