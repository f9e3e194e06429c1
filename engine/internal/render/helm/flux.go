package helm

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/paths"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

const fluxGroup = "helm.toolkit.fluxcd.io"

// fluxReleases returns what the HelmReleases among some objects install from the tree's charts. One of the same name
// without a chart is an overlay's patch, and then each patch makes a release.
func (s *shelf) fluxReleases(objects []*yaml.Node) (releases []*release) {
	byName := map[string][]*yaml.Node{}
	for _, object := range objects {
		key := object.Get("kind").String() + "/" + object.Get("metadata", "name").String()
		byName[key] = append(byName[key], object)
	}
	for _, object := range objects {
		spec, name := object.Get("spec"), object.Get("metadata", "name")
		from := spec.Get("chart", "spec")
		c := s.charts[s.fromRoot(from.Get("chart").String())]
		if c == nil || signs.GroupOf(object.Get("apiVersion").String()) != fluxGroup || from.Get("chart") == nil || from.Get("sourceRef", "kind").String() == "HelmRepository" {
			continue
		}
		base := release{chart: c, name: name.String(), path: fileOf(object), installedAs: spec.Get("releaseName").Text()}
		for _, item := range from.Get("valuesFiles").Elements() {
			base.defaults = append(base.defaults, s.fromRoot(item.String()))
		}
		patches := slices.DeleteFunc(slices.Clone(byName["HelmRelease/"+name.String()]), func(other *yaml.Node) bool {
			return other.Get("spec", "chart", "spec", "chart") != nil || other.Get("spec", "chartRef") != nil
		})
		if len(patches) == 0 {
			patches = []*yaml.Node{nil}
		}
		for _, patch := range patches {
			r := base
			if patch != nil {
				r.name, r.path = path.Base(path.Dir(fileOf(patch))), fileOf(patch)
			}
			for _, reference := range cmp.Or(patch.Get("spec", "valuesFrom"), spec.Get("valuesFrom")).Elements() {
				r.layers = append(r.layers, s.referenced(reference, r.path, byName))
			}
			r.layers = append(r.layers, inline(spec.Get("values")), inline(patch.Get("spec", "values")))
			releases = append(releases, &r)
		}
	}
	return releases
}

// referenced returns the values in a ConfigMap or a Secret: the nearest one of its name, or one that the
// kustomization beside the release generates from a file.
func (s *shelf) referenced(reference *yaml.Node, from string, byName map[string][]*yaml.Node) layer {
	kind, name, key := reference.Get("kind").String(), reference.Get("name"), cmp.Or(reference.Get("valuesKey").String(), defaultsFile)
	if target := reference.Get("targetPath").Text(); target.Len() > 0 {
		return setting{name: target, value: yaml.NewUnknown(name.Span()).Value}
	}
	kustomization, _ := s.document(path.Join(path.Dir(from), "kustomization.yaml"))
	for _, generator := range kustomization.Get(map[string]string{"ConfigMap": "configMapGenerator", "Secret": "secretGenerator"}[kind]).Elements() {
		for _, file := range generator.Get("files").Elements() {
			as, file, renamed := strings.Cut(file.String(), "=")
			if !renamed {
				as, file = path.Base(as), as
			}
			if as == key && generator.Get("name").String() == name.String() {
				return s.fileLayer(path.Join(path.Dir(from), file), name.Text())
			}
		}
	}
	if namesakes := byName[kind+"/"+name.String()]; len(namesakes) > 0 {
		nearest := slices.MaxFunc(namesakes, func(a, b *yaml.Node) int {
			return paths.SharedStart(fileOf(a), from) - paths.SharedStart(fileOf(b), from)
		})
		if values := nearest.Get(map[string]string{"ConfigMap": "data", "Secret": "stringData"}[kind], key); values != nil && nearest.Get("sops") == nil {
			return inline(values)
		}
	}
	return hidden(name.Text())
}
