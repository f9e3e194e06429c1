package kind

import (
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/frontend/kubeadm"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// merge applies a merge patch as kind does, and remarks on the parts that it drops. With v1beta4 it merges arguments
// by name, converts the maps of a patch that names no API version, and adds to certSANs.
// Source: pkg/internal/patch/kubeadm_merge.go of kind v0.32.0.
func merge(document, patch *yaml.Node, minor catalog.Minor, converts bool) (*yaml.Node, []model.Remark) {
	m := merger{converts: converts}
	if minor >= firstV1beta4 {
		patch = m.withWholeLists(document, patch)
	}
	return yaml.Merge(document, patch), m.remarks
}

type merger struct {
	converts bool
	remarks  []model.Remark
}

func ignored(cause, name string, at source.Span) model.Remark {
	return model.Remark{Kind: kubeadm.IgnoredPatches, By: program, Cause: cause, Name: name, Span: at}
}

// withWholeLists returns a patch in which the lists that kind merges are merged already.
func (m *merger) withWholeLists(base, patch *yaml.Node) *yaml.Node {
	if !patch.Is(yaml.Map) {
		return patch
	}
	changed := *patch
	changed.Entries = slices.Clone(patch.Entries)
	for i, entry := range patch.Entries {
		switch key := entry.Key.String(); key {
		case "extraArgs", "kubeletExtraArgs":
			changed.Entries[i].Value = m.arguments(base.Get(key), entry)
		case "certSANs":
			changed.Entries[i].Value = m.names(base.Get(key), entry)
		default:
			changed.Entries[i].Value = m.withWholeLists(base.Get(key), entry.Value)
		}
	}
	return &changed
}

// extended returns a copy of a list, for a patch to add to.
func extended(base, patch *yaml.Node) *yaml.Node {
	open := patch.Open || !patch.Value.Known() || distribution.IsOpen(base)
	return &yaml.Node{Kind: yaml.List, Items: slices.Clone(base.Elements()), Raw: patch.Raw, Flow: patch.Flow, Open: open}
}

func (m *merger) names(base *yaml.Node, entry yaml.Entry) *yaml.Node {
	merged := extended(base, entry.Value)
	if value := entry.Value; value.Kind != yaml.List && value.Kind != yaml.Null && value.Value.Known() {
		m.remarks = append(m.remarks, ignored("no-list", entry.Key.String(), entry.Key.Span()))
	}
	merged.Items = append(merged.Items, entry.Value.Items...)
	return merged
}

func (m *merger) arguments(base *yaml.Node, entry yaml.Entry) *yaml.Node {
	patch, key := entry.Value, entry.Key.String()
	merged, added := extended(base, patch), patch.Items
	switch {
	case patch.Kind == yaml.Map && m.converts:
		for _, argument := range patch.Entries {
			added = append(added, &yaml.Node{Kind: yaml.Map, Raw: argument.Key, Entries: []yaml.Entry{
				{Key: source.Plain("name"), Value: yaml.NewString(argument.Key)}, {Key: source.Plain("value"), Value: argument.Value},
			}})
		}
	case len(patch.Entries) > 0:
		m.remarks = append(m.remarks, ignored("map", key, entry.Key.Span()))
	case patch.String() != "" && patch.Value.Known():
		m.remarks = append(m.remarks, ignored("no-list", key, entry.Key.Span()))
	}
	positions, earlier := map[string]int{}, map[string]*yaml.Node{}
	for i, item := range slices.Backward(merged.Items) {
		positions[item.Get("name").String()] = i
	}
	for _, item := range added {
		name, value := item.Get("name"), item.Get("value")
		at, exists := positions[name.String()]
		removes := value == nil || value.Kind == yaml.Null
		switch {
		case item.Open && (name == nil || removes), item.Kind == yaml.Unknown:
			merged.Open = true
			continue
		case name.String() == "":
			m.remarks = append(m.remarks, ignored("nameless", key, item.Head()))
			continue
		case removes && exists:
			merged.Items[at] = nil
			delete(positions, name.String())
		case value == nil:
			m.remarks = append(m.remarks, ignored("valueless", name.String(), name.Span()))
		case removes:
		case exists:
			merged.Items[at] = item
		default:
			positions[name.String()], merged.Items = len(merged.Items), append(merged.Items, item)
		}
		if first := earlier[name.String()]; first != nil && !removes && first.Get("value").String() != value.String() {
			m.remarks = append(m.remarks, ignored("repeated", name.String(), first.Get("name").Span()))
		}
		earlier[name.String()] = onlyIf(!removes, item)
	}
	merged.Items = slices.DeleteFunc(merged.Items, func(item *yaml.Node) bool { return item == nil })
	return merged
}
