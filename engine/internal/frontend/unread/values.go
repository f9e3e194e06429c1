package unread

import (
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/model/stated"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/rules/suggest"
)

// This file reads what is handed to a chart that is not in the tree.

var (
	// releaseKinds are the objects that install a chart, of Flux, Argo CD, k3s and Cluster API's add-on provider. A helmfile has no kind.
	releaseKinds = []string{"HelmRelease", "Application", "ApplicationSet", "HelmChart", "HelmChartConfig", "HelmChartProxy"}
	// valuesKeys hold a chart's values in those, as a map or as text.
	valuesKeys = []string{"values", "valuesObject", "valuesContent", "valuesInline", "valuesTemplate"}
	// parameterKeys hold a list of single values, whose names are paths.
	parameterKeys = []string{"parameters", "set"}
)

func isValuesFile(name string) bool {
	return slices.Contains(suggest.Words(strings.TrimSuffix(name, path.Ext(name))), "values")
}

// hasParameters reports whether a text that is not parsed may have a parameter for a list of flags.
func hasParameters(content string) bool {
	return signs.ContainsAny(content, []string{"parameters:", "set:"}) && signs.ContainsAny(content, []string{"rgs.", "rgs[", "ates."})
}

// parametersIn returns the values that a list of parameters stands for. An index in a name ends it, and makes an item of a list.
func parametersIn(list *yaml.Node) *yaml.Node {
	values := &yaml.Node{Kind: yaml.Map}
	for _, parameter := range list.Elements() {
		name, _, isItem := parameter.Get("name").Text().Cut("[")
		keys, value := name.Split("."), parameter.Get("value")
		if value == nil || len(keys) > yaml.MaxDepth {
			continue
		}
		into := values
		for _, key := range keys {
			if into.Get(key.String()) == nil {
				into.Entries = append(into.Entries, yaml.Entry{Key: key, Value: &yaml.Node{Kind: yaml.Map}})
			}
			into = into.Get(key.String())
		}
		if isItem {
			into.Kind, into.Items = yaml.List, append(into.Items, value)
		} else if !value.Is(yaml.Map) && !value.Is(yaml.List) {
			*into = *value
		}
	}
	return values
}

// amongValues returns the place inside a map of values, with the version that the map states: by a key's name, or in a component's image.
func (p place) amongValues(node *yaml.Node) place {
	if !node.Is(yaml.Map) {
		return p
	}
	if image := node.Get("image"); image.Is(yaml.Map) {
		if component, _, _ := naming.Image(image.Get("repository").Text()); signs.IsKubernetes(component) {
			p.version = naming.VersionIn(image.Get("tag").Text())
		}
	}
	parts, lists := map[catalog.Component]bool{}, 0
	for _, entry := range node.Entries {
		if key := entry.Key.String(); p.component != "" && mayHoldList(key) && meaningOf(key).holds == flags && isGiven(entry.Value, p) {
			lists++
		}
		// A chart's kubeVersion is that of the cluster which it is installed in.
		if key := entry.Key.String(); entry.Value.Is(yaml.Map) {
			parts[meaningOf(key).component] = true
		} else if stated.Minor(entry.Value.String()) != 0 && key != "kubeVersion" && stated.NamesPlainly(key) {
			p.version = entry.Value.Text()
		}
	}
	// A chart may choose among several lists for one component by the version.
	if p.conditional = p.conditional || lists > 1; p.component == "" {
		p.ofCluster = parts[catalog.APIServer] && parts[catalog.ControllerManager] && parts[catalog.Scheduler]
	}
	return p
}
