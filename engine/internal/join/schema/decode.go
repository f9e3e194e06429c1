// Package schema reads a document by the catalog's types, as a component decodes it.
package schema

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// Role is how a document reaches a component, which decides how strictly it is read.
type Role string

// The roles.
const (
	// Named is a file that a flag or field names.
	Named Role = "named"
	// DropIn is a file in the kubelet's --config-dir.
	DropIn Role = "dropIn"
	// ByKubeadm is a document of a kubeadm configuration.
	ByKubeadm Role = "kubeadm"
	// Lone is a document that nothing in the tree names.
	Lone Role = "lone"
)

// Reader decodes documents for one minor, and adds what is amiss in them to Facts.
type Reader struct {
	Minor catalog.Minor
	Role  Role
	Facts setting.Facts
	// Layer is set for a DropIn.
	Layer Layer
}

type decoder struct {
	Reader
	apiVersion, kind string
	by               model.Decoder
	// lenient says that names and types are not held to the catalog.
	lenient bool
	// patch says that a null removes a field, and is not decoded.
	patch bool
}

// Decode returns a document's settings. Null values are left out, as are unknown fields.
func (r Reader) Decode(document model.Document) *setting.Setting {
	d := decoder{Reader: r, apiVersion: document.APIVersion, kind: document.Kind, by: document.Decoder}
	if d.apiVersion == "" && (document.Partial || document.Flags != nil) {
		d.apiVersion = Current(d.kind, r.Minor)
	}
	d.lenient = document.Foreign
	d.patch = r.Role == DropIn || document.Partial || document.File != nil && document.File.Patch
	if rest := document.Node.Ignored; rest != nil {
		d.fact("ignoredDocuments", setting.At(*rest)).With("cause", "ended")
	}
	origin := entryOrigin(document.Node, "kind")
	if !origin.Written() && len(document.Node.Members()) > 0 {
		origin = entryOrigin(document.Node, document.Node.Entries[0].Key.String())
	}
	origin.Name = d.kind
	version := entryOrigin(document.Node, "apiVersion")
	if !version.Written() && !document.Partial {
		version = origin
	}
	var root *catalog.Type
	exact := false
	if len(catalog.APIVersions(d.kind)) == 0 {
		d.noteUnknownKind(origin)
	} else {
		root, exact = d.resolve(version)
	}
	d.lenient = d.lenient || !exact
	value := d.value(document.Node, root, place{layer: r.Layer}, origin)
	if value.Fields == nil {
		value = &setting.Setting{Kind: setting.Object, Fields: map[string]*setting.Setting{}, Open: true, Origin: origin}
	}
	return value
}

// Untyped returns the settings of a node for which there is no schema.
func Untyped(node *yaml.Node) *setting.Setting {
	d := decoder{Reader: Reader{Facts: setting.NewFacts()}}
	return d.value(node, nil, place{}, setting.Origin{})
}

func entryOrigin(parent *yaml.Node, key string) setting.Origin {
	entry, _ := parent.Entry(key)
	return setting.Origin{Name: key, Key: entry.Key, Value: entry.Value.Text(), Parent: parent}
}

// place is a value's path, as people write it and as the catalog does.
type place struct {
	shown, general string
	layer          Layer
}

func (p place) field(key string) place {
	if p.shown == "" {
		return place{key, key, p.layer.at(key)}
	}
	return place{p.shown + "." + key, p.general + "." + key, p.layer.at(key)}
}

func (p place) key(key string) place {
	return place{p.shown + "." + key, p.general + "[]", p.layer.at(key)}
}

func (p place) item(index int) place {
	return place{p.shown + "[" + strconv.Itoa(index) + "]", p.general + "[]", Layer{}}
}

func (d *decoder) fact(kind string, origin setting.Origin) setting.Fact {
	fact := d.Facts.Add(kind, origin).With("kind", d.kind).With("apiVersion", d.apiVersion).With("role", string(d.Role))
	if d.by.Name != "" {
		fact.With("by", d.by.Name).WithBool("strict", d.by.Strict)
	}
	return fact
}

// value decodes a node that is not null. A nil type takes anything.
func (d *decoder) value(node *yaml.Node, t *catalog.Type, at place, origin setting.Origin) *setting.Setting {
	if t != nil && t.Kind == catalog.Any {
		t = nil
	}
	if node.Kind != yaml.Map && node.Kind != yaml.List {
		origin.Value = node.Raw
	}
	if !d.lenient && at.layer.replaces(node) {
		replaced := *d
		replaced.lenient = true
		return replaced.value(node, t, at, origin)
	}
	if d.Role == DropIn && node.Kind == yaml.Float {
		node = rewritten(node)
	}
	switch {
	case node.Kind == yaml.Unknown && source.IsNumberHole(node.String()) && t != nil && t.Kind == catalog.String:
		return d.mistyped(&yaml.Node{Kind: yaml.Int, Value: source.Plain(source.Display(node.String()))}, t, at, origin)
	case node.Kind == yaml.Unknown:
		return &setting.Setting{Text: node.String(), Origin: origin}
	case t != nil && !fits(node, t.Kind):
		return d.mistyped(node, t, at, origin)
	case node.Kind == yaml.Map:
		return d.members(node, t, at, origin)
	case node.Kind == yaml.List:
		return d.items(node, t, at, origin)
	default:
		return scalar(node, t, origin)
	}
}

func (d *decoder) members(node *yaml.Node, t *catalog.Type, at place, origin setting.Origin) *setting.Setting {
	result := &setting.Setting{Kind: setting.Map, Fields: make(map[string]*setting.Setting, len(node.Entries)), Open: node.Open, Origin: origin}
	object := t != nil && t.Kind == catalog.Object
	if object {
		result.Kind = setting.Object
	}
	for _, entry := range node.Entries {
		key := entry.Key.String()
		if source.HasHole(key) {
			result.Open = true
			continue
		}
		inner, innerType := at.key(key), elem(t)
		if object {
			key = d.fieldMeant(key, t)
			inner, innerType = at.field(key), t.Fields[key]
		}
		origin := setting.Origin{Name: inner.shown, Key: entry.Key, Parent: node}
		d.noteDuplicates(entry, origin)
		if object && d.Role == DropIn {
			if key = d.dropInField(entry, t, at, origin); key == "" {
				continue
			}
			inner, innerType = at.field(key), t.Fields[key]
		}
		switch {
		case inner.layer.removed():
		case object && innerType == nil && (!d.lenient || d.inNoVersion(inner)):
			d.unknown(entry, t, inner, origin)
		case entry.Value.Is(yaml.Null) && !d.patch && refusesNull(innerType):
			result.Fields[key] = d.mistyped(entry.Value, innerType, inner, origin)
		case entry.Value.Is(yaml.Null) && (object || innerType == nil || d.Role == DropIn):
		case entry.Value.Is(yaml.Null):
			result.Fields[key] = zero(innerType, origin)
		case innerType != nil && innerType.Kind == catalog.Any:
			result.Fields[key] = d.embedded(entry.Value, node, inner, origin)
		default:
			result.Fields[key] = d.value(entry.Value, innerType, inner, origin)
		}
	}
	return result
}

// fieldMeant returns the field of an object that the decoder takes a key for.
func (d *decoder) fieldMeant(key string, object *catalog.Type) string {
	if d.by.AnyCase && object.Fields[key] == nil {
		for field := range object.Fields {
			if strings.EqualFold(field, key) {
				return field
			}
		}
	}
	return key
}

func (d *decoder) items(node *yaml.Node, t *catalog.Type, at place, origin setting.Origin) *setting.Setting {
	result := &setting.Setting{Kind: setting.List, Open: node.Open, Origin: origin}
	for i, item := range node.Items {
		inner := at.item(i)
		origin := setting.Origin{Name: inner.shown, Parent: node}
		if len(item.Entries) > 0 {
			origin.Key = item.Entries[0].Key
		} else {
			origin.Value = item.Raw
		}
		if item.Is(yaml.Null) {
			result.Items = append(result.Items, zero(elem(t), origin))
		} else {
			result.Items = append(result.Items, d.value(item, elem(t), inner, origin))
		}
	}
	return result
}

// embedded decodes a plugin's own configuration, if it is of a kind that the catalog has.
func (d *decoder) embedded(node, holder *yaml.Node, at place, origin setting.Origin) *setting.Setting {
	inner := model.Document{APIVersion: node.Get("apiVersion").String(), Kind: node.Get("kind").String(), Node: node, Foreign: d.lenient}
	if d.kind == "KubeSchedulerConfiguration" {
		inner.Kind = cmp.Or(inner.Kind, holder.Get("name").String()+"Args")
		inner.APIVersion = cmp.Or(inner.APIVersion, d.apiVersion)
		if _, ok := catalog.KindAt(inner.APIVersion, inner.Kind, d.Minor); !ok {
			inner.Kind = ""
		} else if !node.Is(yaml.Map) {
			return d.value(node, &catalog.Type{Kind: catalog.Object}, at, origin)
		}
	}
	if !node.Is(yaml.Map) || len(catalog.APIVersions(inner.Kind)) == 0 {
		return d.value(node, nil, at, origin)
	}
	value := d.Decode(inner)
	value.Origin = origin
	return value
}

func elem(t *catalog.Type) *catalog.Type {
	if t == nil {
		return nil
	}
	return t.Elem
}
