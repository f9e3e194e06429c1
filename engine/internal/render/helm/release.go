package helm

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/kubevet/kubevet/engine/internal/base/parallel"
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/rules/suggest"
)

// release is a chart with one set of values.
type release struct {
	chart *chart
	// name is what findings call its cluster, and path is the file that describes it.
	name, path string
	// installedAs and namespace may be empty.
	installedAs, namespace source.Text
	// layers are in order of rising precedence. defaults, if there are any, are the files that replace values.yaml.
	layers   []layer
	defaults []string
	// byHand says that a command installs it, which does not show that nothing else does.
	byHand bool
	// supposes is what must be so for it to be installed with these values, if that is in doubt.
	supposes model.Atom
	stated   *evidence
}

// files returns those that hold its own values.
func (r *release) files() (files []string) {
	for _, l := range r.layers {
		switch l := l.(type) {
		case valuesFile:
			files = append(files, string(l))
		case templatedValues:
			files = append(files, l.path)
		}
	}
	if files = append(files, r.defaults...); r.path != "" {
		files = append(files, r.path)
	}
	return slices.DeleteFunc(files, func(name string) bool { return name == path.Join(r.chart.dir, defaultsFile) })
}

// findReleases returns those that the tree declares for the project's chart, and one for each other file of values in the
// chart. The defaults alone are one too, unless the tree shows how the chart is installed.
func (p *project) findReleases() (releases []*release) {
	root := p.parts[0].chart
	used, installed := map[string]bool{}, p.isDependency(root)
	for _, r := range p.declared() {
		if r.chart == root {
			releases, installed = append(releases, r), installed || !r.byHand
			for _, name := range r.files() {
				used[name] = true
			}
		}
	}
	for _, name := range root.files {
		if cluster := clusterOfFile(root.relative(name)); cluster != "" && !used[name] && p.holdsValues(name) {
			releases = append(releases, &release{chart: root, name: cluster, path: name, layers: []layer{valuesFile(name)}})
		}
	}
	for _, name := range p.looseValues(root) {
		if !used[name] {
			releases = append(releases, &release{chart: root, name: clusterOfFile(name), path: name, layers: []layer{valuesFile(name)}})
		}
	}
	for _, r := range releases {
		if at := slices.IndexFunc(r.files(), func(name string) bool { return isForTests(root.relative(name)) }); at >= 0 {
			r.supposes = model.Atom{Subject: "a cluster", Relation: "gets the test values in", Object: r.files()[at]}
		}
	}
	if !installed {
		releases = append(releases, &release{chart: root, name: root.name(), path: path.Join(root.dir, defaultsFile)})
	}
	// The first release gets the branches that none takes, so it should be one that is sure.
	slices.SortStableFunc(releases, func(a, b *release) int { return min(len(a.supposes.Relation), 1) - min(len(b.supposes.Relation), 1) })
	return releases
}

// looseValues returns the files of values at the top of a tree whose only chart lies further down, if that chart has all their keys.
func (s *shelf) looseValues(c *chart) (files []string) {
	if len(s.charts) > len(partsOf(c)) || c.dir == "." {
		return nil
	}
	defaults, _ := s.document(path.Join(c.dir, defaultsFile))
	for _, name := range s.tree.Paths() {
		if strings.HasPrefix(name, c.dir+"/") || clusterOfFile(name) == "" {
			continue
		}
		values, _ := s.document(name)
		if len(values.Members()) > 0 && !slices.ContainsFunc(values.Members(), func(entry yaml.Entry) bool { return defaults.Get(entry.Key.String()) == nil }) {
			files = append(files, name)
		}
	}
	return files
}

// isForTests reports whether a file, by its path within a chart, only tries the chart out.
func isForTests(inner string) bool {
	return strings.HasPrefix(inner, "ci/") || strings.HasPrefix(inner, "tests/") || signs.SampleKind(inner) != ""
}

// isDependency reports whether another chart that can be installed has a chart as its own.
func (s *shelf) isDependency(c *chart) bool {
	for _, other := range s.charts {
		if !other.isLibrary() && slices.ContainsFunc(other.dependencies, func(d dependency) bool { return d.chart == c }) &&
			!slices.ContainsFunc(partsOf(c), func(p *part) bool { return p.chart == other }) {
			return true
		}
	}
	return false
}

// valuesFolders hold files of values, whatever those are called.
var valuesFolders = []string{"ci", "values", "env", "envs", "environments", "clusters"}

// clusterOfFile returns the name of the cluster that a file of a chart has the values of, by its path, or "".
func clusterOfFile(inner string) string {
	stem, extension := strings.TrimSuffix(inner, path.Ext(inner)), path.Ext(inner)
	folder, _, nested := strings.Cut(inner, "/")
	switch {
	case extension != ".yaml" && extension != ".yml", inner == defaultsFile, slices.Contains(suggest.Words(stem), "schema"):
		return ""
	case nested && slices.Contains(valuesFolders, folder):
		stem = stem[len(folder+"/"):]
	case nested && folder != "examples", !slices.Contains(suggest.Words(path.Base(stem)), "values"):
		return ""
	}
	return cmp.Or(strings.Trim(strings.Replace(stem, "values", "", 1), "-_./"), inner)
}

// holdsValues reports whether a file is neither encrypted nor an object.
func (s *shelf) holdsValues(name string) bool {
	values, _ := s.document(name)
	return !source.IsSealed(s.content(name)) && (values.Get("apiVersion") == nil || values.Get("kind") == nil)
}

// findReleases reads what Argo CD, Flux, helmfile and commands install from the tree's charts.
func (s *shelf) findReleases() []*release {
	type reading struct {
		objects  []*yaml.Node
		releases []*release
	}
	var objects []*yaml.Node
	var releases []*release
	for _, found := range parallel.Map(s.tree.Paths(), func(name string) reading {
		switch extension := path.Ext(name); {
		case isHelmfile(name):
			return reading{releases: s.helmfileReleases(name)}
		case extension == ".yaml" || extension == ".yml":
			return reading{s.objectsIn(name), s.commandReleases(name)}
		case extension == ".sh" || extension == ".mk" || slices.Contains([]string{"makefile", "justfile"}, strings.ToLower(path.Base(name))):
			return reading{releases: s.commandReleases(name)}
		}
		return reading{}
	}) {
		objects, releases = append(objects, found.objects...), append(releases, found.releases...)
	}
	for _, object := range objects {
		releases = append(releases, s.argoReleases(object)...)
	}
	return append(releases, s.fluxReleases(objects)...)
}

// objectsIn returns the documents of a file that may describe a release, or hold its values.
func (s *shelf) objectsIn(name string) []*yaml.Node {
	file, err := s.tree.Read(name)
	if err != nil || !signs.ContainsAny(file.Content, []string{argoGroup + "/", fluxGroup + "/", "values.yaml:"}) {
		return nil
	}
	documents, _ := parseDocuments(file.Text())
	return slices.DeleteFunc(documents, func(document *yaml.Node) bool { return document.Get("kind").Span().IsZero() })
}

// fileOf returns the path of the file that an object is in.
func fileOf(object *yaml.Node) string { return object.Get("kind").Span().File.Path }

// fromRoot returns the file or folder that a path from the repository's root names. The tree may start below that root.
func (s *shelf) fromRoot(name string) string {
	name = path.Clean(strings.TrimPrefix(name, "/"))
	for rest, more := name, true; more && strings.Contains(rest, "/"); _, rest, more = strings.Cut(rest, "/") {
		if template.Has(s.tree, rest) || s.charts[rest] != nil {
			return rest
		}
	}
	return name
}

// variable matches what a generator or a shell fills in.
var variable = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$?\{\{.*?\}\}|\$\{[^}]*\}|\$\([^)]*\)|\$\w+|\x{E000}.*?\x{E002}`)
})

// namedFile is a file of values that a release names, with the text that does.
type namedFile struct {
	path    string
	written source.Text
}

// withFiles returns a release with some files before its other layers. If the path of one has a variable, it returns
// a release for each file that fits. Further paths with variables are not followed.
func (s *shelf) withFiles(r release, files []namedFile) (releases []*release) {
	layers := make([]layer, len(files))
	for i, file := range files {
		layers[i] = s.fileLayer(file.path, file.written)
	}
	r.layers = append(layers, r.layers...)
	if at := slices.IndexFunc(files, func(file namedFile) bool { return variable().MatchString(file.path) }); at >= 0 {
		pattern := variable().ReplaceAllString(files[at].path, "*")
		for _, name := range s.tree.Paths() {
			if strings.Trim(pattern, "*/") != "" && doublestar.MatchUnvalidated(pattern, name) && s.holdsValues(name) {
				one := r
				one.name, one.path, one.layers = cmp.Or(clusterOfFile(r.chart.relative(name)), name), name, slices.Clone(r.layers)
				one.layers[at] = valuesFile(name)
				releases = append(releases, &one)
			}
		}
	}
	if len(releases) == 0 {
		return []*release{&r}
	}
	return releases
}
