package schema

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// VersionedMergeSince is when the kubelet began to merge drop-ins with its
// configuration as v1beta1 spells it. Before, it used the names of its Go fields.
const VersionedMergeSince catalog.Minor = 32

// Layer is what lies around a kubelet's drop-in. The kubelet merges them all
// before it decodes any, so what a field means depends on the others.
type Layer struct {
	// Below is the configuration so far.
	Below *setting.Setting
	// Above are the later drop-ins.
	Above []*yaml.Node
}

func (l Layer) at(key string) Layer {
	inner := Layer{Below: l.Below.Get(key)}
	for _, node := range l.Above {
		if value := node.Get(key); value != nil {
			inner.Above = append(inner.Above, value)
		}
	}
	return inner
}

// removed reports whether a later null takes the value away.
func (l Layer) removed() bool {
	return slices.ContainsFunc(l.Above, func(node *yaml.Node) bool { return node.Is(yaml.Null) })
}

// replaces reports whether a later value takes the place of a node, whose type is then never checked.
func (l Layer) replaces(node *yaml.Node) bool {
	return slices.ContainsFunc(l.Above, func(later *yaml.Node) bool { return !later.Is(yaml.Map) || !node.Is(yaml.Map) })
}

// dropInField returns the field that a key of a drop-in's object sets, or "" if
// it sets none. It records a key that does not do what it would in the main file.
func (d *decoder) dropInField(entry yaml.Entry, object *catalog.Type, at place, origin setting.Origin) string {
	key := entry.Key.String()
	switch old := d.Minor < VersionedMergeSince && at.general == ""; {
	case old && key == "resolvConf":
		d.Facts.Add("lostFields", origin).With("name", key).With("cause", "unread")
		return ""
	case old && strings.EqualFold(key, "resolverConfig"):
		return "resolvConf"
	case object.Fields[key] != nil || d.lenient:
		return key
	}
	fact := d.unknown(entry, object, at.field(key), origin)
	for name, field := range object.Fields {
		if strings.EqualFold(name, key) && origin.Parent.Get(name) == nil && d.outlasts(key, name, field, at.field(name)) {
			fact.With("readAs", name)
			return name
		}
	}
	return ""
}

// outlasts reports whether a key in the wrong case sets its field. The kubelet
// decodes the merged keys in sorted order and without regard to case, so the
// key loses only to a proper spelling that is there too and sorts after it.
func (d *decoder) outlasts(key, name string, field *catalog.Type, at place) bool {
	if d.Minor < VersionedMergeSince || key > name {
		return true
	}
	alwaysWritten := !field.Pointer && (field.Kind == catalog.Object || field.Kind == catalog.Duration)
	return !alwaysWritten && at.layer.Below == nil && catalog.Defaults(d.apiVersion, d.kind, d.Minor)[at.general] == ""
}

// rewritten returns a number as the kubelet writes it again before it merges a drop-in, which turns JSON's 100.0 into 100.
func rewritten(number *yaml.Node) *yaml.Node {
	n, err := strconv.ParseFloat(number.String(), 64)
	if err != nil || n != math.Trunc(n) {
		return number
	}
	return &yaml.Node{Kind: yaml.Int, Value: source.Mapped(strconv.FormatFloat(n, 'f', -1, 64), number.Span()), Raw: number.Raw}
}
