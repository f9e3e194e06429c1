package kops

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// This file writes a setting as a flag or as a field, as kOps does.

// args returns the flags of a setting. Their name stands where the key does.
func (s setting) args() (args []model.Arg) {
	item := &model.Item{Words: []source.Text{s.written}, Key: s.written}
	for _, value := range s.flagValues() {
		args = append(args, model.Arg{Text: model.FlagWord(source.Mapped(s.flag, s.written.Span()), value), Item: item})
	}
	return args
}

func (s setting) flagValues() []source.Text {
	var parts []source.Text
	for _, item := range s.value.Elements() {
		parts = append(parts, s.text(item))
	}
	for _, entry := range s.value.Members() {
		parts = append(parts, source.Concat(entry.Key, source.Plain("="), s.text(entry.Value)))
	}
	if s.value.Open {
		parts = append(parts, source.Hole(s.name, source.Span{}))
	}
	switch text := s.text(s.value); {
	case s.repeats && len(parts) > 0:
		return parts
	case len(parts) > 0:
		return []source.Text{source.Join(parts, ",")}
	case !s.keepsEmpty && (text.Len() == 0 || text.String() == s.empty):
		return nil
	default:
		return []source.Text{text}
	}
}

// text returns a scalar as it is passed on. That of a quantity with a suffix is left unknown.
func (s setting) text(value *yaml.Node) source.Text {
	_, err := strconv.ParseFloat(value.String(), 64)
	switch {
	case value.Is(yaml.Null):
		return source.Text{}
	case value.Is(yaml.Map), value.Is(yaml.List), value.Is(yaml.Unknown) && value.Value.Len() == 0, s.kind == quantityKind && err != nil:
		return source.Hole(s.name, value.Span())
	case strings.HasPrefix(value.String(), "@") && (s.name == "hostnameOverride" || s.name == "bindAddress"):
		// The node asks its cloud for the value.
		return source.Hole(value.String(), value.Span())
	default:
		return value.Value
	}
}

// fields returns a setting as a part of the configuration file.
func (s setting) fields() *yaml.Node {
	path := strings.Split(s.field, ".")
	last := len(path) - 1
	name := s.written
	if name.String() != path[last] {
		name = source.Mapped(path[last], name.Span())
	}
	return yaml.Nest(&yaml.Node{Kind: yaml.Map, Entries: []yaml.Entry{{Key: name, Value: s.fieldValue()}}}, path[:last]...)
}

// fieldValue converts the keys that keep the form of their former flags.
func (s setting) fieldValue() *yaml.Node {
	text := s.text(s.value)
	switch {
	case s.value.Is(yaml.Unknown):
		return s.value
	case s.kind == quantityKind && text.Known():
		return &yaml.Node{Kind: yaml.Float, Value: text, Raw: s.value.Raw}
	case !s.value.Value.Known(), s.kind == quantityKind:
		return yaml.NewUnknown(s.value.Span())
	}
	switch s.field {
	case "evictionHard", "evictionSoft":
		return s.pairs("<")
	case "evictionSoftGracePeriod", "evictionMinimumReclaim":
		return s.pairs("=")
	case "clusterDNS":
		return &yaml.Node{Kind: yaml.List, Raw: s.value.Raw, Items: []*yaml.Node{s.value}}
	case "enforceNodeAllocatable":
		list := &yaml.Node{Kind: yaml.List, Raw: s.value.Raw}
		for _, item := range text.Split(",") {
			list.Items = append(list.Items, yaml.NewString(item))
		}
		return list
	case "featureGates":
		gates := *s.value
		gates.Entries = slices.Clone(gates.Entries)
		for i, gate := range gates.Entries {
			if on, err := strconv.ParseBool(gate.Value.String()); err == nil {
				gates.Entries[i].Value = &yaml.Node{Kind: yaml.Bool, Value: source.Mapped(strconv.FormatBool(on), gate.Value.Span()), Raw: gate.Value.Raw}
			}
		}
		return &gates
	case "registerWithTaints":
		taints := &yaml.Node{Kind: yaml.List, Raw: s.value.Raw, Open: s.value.Open}
		for _, item := range s.value.Items {
			taints.Items = append(taints.Items, taintOf(item))
		}
		return taints
	default:
		return s.value
	}
}

// pairs reads a list with commas into a map. An item without the separator is a name without a value.
func (s setting) pairs(separator string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.Map, Raw: s.value.Raw}
	for _, item := range s.value.Value.Split(",") {
		if name, value, _ := item.TrimSpace().Cut(separator); name.Len() > 0 {
			node.Entries = append(node.Entries, yaml.Entry{Key: name.TrimSpace(), Value: yaml.NewString(value.TrimSpace())})
		}
	}
	return node
}

func taintOf(item *yaml.Node) *yaml.Node {
	if !item.Is(yaml.String) || !item.Value.Known() {
		return yaml.NewUnknown(item.Span())
	}
	pair, effect, _ := item.Value.Cut(":")
	name, value, _ := pair.Cut("=")
	field := func(key string, text source.Text) yaml.Entry {
		return yaml.Entry{Key: source.Mapped(key, item.Span()), Value: yaml.NewString(text)}
	}
	return &yaml.Node{Kind: yaml.Map, Raw: item.Raw, Entries: []yaml.Entry{field("key", name), field("value", value), field("effect", effect)}}
}
