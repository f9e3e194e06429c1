package helm

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

const argoGroup = "argoproj.io"

// argoReleases returns what an Application or an ApplicationSet installs from the tree's charts.
func (s *shelf) argoReleases(object *yaml.Node) (releases []*release) {
	if signs.GroupOf(object.Get("apiVersion").String()) != argoGroup {
		return nil
	}
	spec := cmp.Or(object.Get("spec", "template", "spec"), object.Get("spec"))
	for _, from := range append(slices.Clip(spec.Get("sources").Elements()), spec.Get("source")) {
		c, options := s.charts[s.fromRoot(from.Get("path").String())], from.Get("helm")
		if c == nil || from.Get("path") == nil || from.Get("ref") != nil && options == nil {
			continue
		}
		name := object.Get("metadata", "name")
		r := release{chart: c, name: source.Display(name.String()), path: fileOf(object), namespace: spec.Get("destination", "namespace").Text()}
		r.installedAs = cmp.Or(options.Get("releaseName"), object.Get("spec", "template", "metadata", "name"), name).Text()
		if values := cmp.Or(options.Get("valuesObject"), options.Get("values")); values != nil {
			r.layers = append(r.layers, inline(values))
		}
		for _, parameter := range options.Get("parameters").Elements() {
			r.layers = append(r.layers, setting{parameter.Get("name").Text(), parameter.Get("value").Text(), parameter.Get("forceString").String() == "true"})
		}
		releases = append(releases, s.withFiles(r, s.argoFiles(c, options))...)
	}
	return releases
}

// argoFiles finds the valueFiles. One starts at the chart, or at the root if it starts with a slash or the $name of a source.
func (s *shelf) argoFiles(c *chart, options *yaml.Node) (files []namedFile) {
	for _, item := range options.Get("valueFiles").Elements() {
		name := path.Join(c.dir, item.String())
		if first, rest, _ := strings.Cut(item.String(), "/"); first == "" || strings.HasPrefix(first, "$") {
			name = s.fromRoot(rest)
		}
		if options.Get("ignoreMissingValueFiles").String() != "true" || template.Has(s.tree, name) || variable().MatchString(name) {
			files = append(files, namedFile{name, item.Text()})
		}
	}
	return files
}
