package k3s

import (
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// kubeletDefaults returns the drop-in that the distribution writes for the kubelet.
func (s *settings) kubeletDefaults() model.Document {
	root := &yaml.Node{Kind: yaml.Map}
	for _, field := range stockFields() {
		holds, known := s.holds(field.when)
		if holds || !known {
			node := yaml.NewUnknown(source.Span{})
			if holds {
				node = s.fieldValue(field)
			}
			root = yaml.Merge(root, yaml.Nest(node, strings.Split(field.name, ".")...))
		}
	}
	return model.Document{Kind: catalog.Kubelet.ConfigKind(), Node: root, Partial: true}
}

func (s *settings) fieldValue(field stockValue) *yaml.Node {
	if !strings.HasPrefix(field.value, "{") || strings.HasPrefix(field.value, "{ ") {
		node, _ := yaml.ParseDocument(source.Plain(field.value)) // a test parses each
		return node
	}
	text := s.fill(field.value)
	if !text.Known() {
		return yaml.NewUnknown(text.Span())
	}
	list := &yaml.Node{Kind: yaml.List}
	switch field.name {
	case "clusterDNS":
		for _, address := range text.Split(",") {
			list.Items = append(list.Items, yaml.NewString(address))
		}
	case "registerWithTaints":
		for _, taint := range s.values["node-taint"] {
			list.Items = append(list.Items, taintOf(taint.Text))
		}
	default:
		return yaml.NewString(text)
	}
	return list
}

// taintOf turns key=value:Effect into the object that the kubelet's file has for it.
func taintOf(text source.Text) *yaml.Node {
	pair, effect, _ := text.Cut(":")
	key, given, _ := pair.Cut("=")
	taint := &yaml.Node{Kind: yaml.Map, Raw: text}
	for _, part := range []yaml.Entry{{Key: source.Plain("key"), Value: yaml.NewString(key)}, {Key: source.Plain("value"), Value: yaml.NewString(given)}, {Key: source.Plain("effect"), Value: yaml.NewString(effect)}} {
		if part.Value.String() != "" {
			taint.Entries = append(taint.Entries, part)
		}
	}
	return taint
}

// evictionSignals lists the signals that the distribution has hard thresholds for.
var evictionSignals = sync.OnceValue(func() (signals []string) {
	for _, threshold := range new(settings).kubeletDefaults().Node.Get("evictionHard").Members() {
		signals = append(signals, threshold.Key.String())
	}
	return signals
})
