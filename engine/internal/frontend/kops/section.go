package kops

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// This file decodes the sections of a spec, as kOps does.

const masterKubelet = "masterKubelet"

// sectionNames holds the key of a spec that has each component's settings.
var sectionNames = map[catalog.Component]string{
	catalog.Kubelet: "kubelet", catalog.KubeProxy: "kubeProxy", catalog.APIServer: "kubeAPIServer",
	catalog.ControllerManager: "kubeControllerManager", catalog.Scheduler: "kubeScheduler",
}

// setting is a key that has a value.
type setting struct {
	*key
	written source.Text
	value   *yaml.Node
}

// section is what one or more objects give a component.
type section struct {
	settings []setting
	// open says that there may be more settings.
	open   bool
	anchor source.Span
}

// get returns a setting, whose value is nil if it is not given.
func (s section) get(name string) setting {
	if at := slices.IndexFunc(s.settings, func(given setting) bool { return given.name == name }); at >= 0 {
		return s.settings[at]
	}
	return setting{}
}

func (s section) without(name string) section {
	s.settings = slices.DeleteFunc(slices.Clone(s.settings), func(given setting) bool { return given.name == name })
	return s
}

func (s section) with(given setting) section {
	s = s.without(given.name)
	s.settings = append(s.settings, given)
	return s
}

// under lays another section over this one. Maps are merged, and any other value is replaced.
func (s section) under(over section) section {
	for _, given := range over.settings {
		if below := s.get(given.name).value; below.Is(yaml.Map) && given.value.Is(yaml.Map) {
			given.value = yaml.Merge(below, given.value)
		}
		s = s.with(given)
	}
	s.open, s.anchor = s.open || over.open, over.anchor.Or(s.anchor)
	return s
}

// decoder reads the objects of a node for one minor.
type decoder struct {
	minor    catalog.Minor
	releases distribution.Run
	remarks  *distribution.Remarks
}

// section reads a key of an object's spec.
func (d decoder) section(o *object, name string, component catalog.Component) section {
	if o == nil {
		return section{}
	}
	entry, _ := o.get("spec").Entry(name)
	s := section{anchor: entry.Key.Span(), open: o.get("spec").Is(yaml.Unknown)}
	if entry.Value == nil {
		s.open = s.open || distribution.IsOpen(o.get("spec"))
		return s
	}
	place := "spec." + name
	d.readMap(&s, d.remarks.Get(o.get("spec"), name, yaml.Map, distribution.Refused), component, place, "")
	s.settings = slices.DeleteFunc(s.settings, func(given setting) bool { return d.refuses(given, o.Kind, place) || d.mayLackFlag(given) })
	return s
}

func (d decoder) readMap(s *section, node *yaml.Node, component catalog.Component, place, prefix string) {
	s.open = s.open || distribution.IsOpen(node)
	for _, entry := range node.Members() {
		forms := schemas()[string(component)].forms(prefix+entry.Key.String(), d.releases)
		if len(forms) == 0 || strings.Contains(entry.Key.String(), ".") {
			d.remarkUnknown(entry.Key, node, component, place, prefix)
			continue
		}
		k := forms[0]
		switch value := d.checkType(entry, forms); {
		case k.kind == objectKind:
			d.readMap(s, value, component, place+"."+k.name, k.name+".")
		case !k.isUnset(value):
			s.settings = append(s.settings, setting{k, entry.Key, value})
		}
	}
}

// isUnset reports whether kOps takes a value for none.
func (k *key) isUnset(value *yaml.Node) bool {
	switch value.Kind {
	case yaml.Null:
		return true
	case yaml.Unknown:
		return false
	case yaml.Map, yaml.List:
		return !value.Open && len(value.Entries)+len(value.Items) == 0
	case yaml.String:
		return !k.keepsZero && value.String() == ""
	default:
		return !k.keepsZero && (value.String() == "0" || value.String() == "false")
	}
}

// refuses remarks on a key that kOps refuses or replaces, and reports whether it does not reach the component.
func (d decoder) refuses(given setting, kind, place string) bool {
	for _, r := range refusals() {
		if string(r.component) != given.section || !slices.Contains(r.keys, given.name) || !r.minors.Has(int(d.minor)) || !r.releases.Meets(d.releases) {
			continue
		}
		if r.outcome == distribution.Refused && (kind != clusterKind || given.name == "enableBootstrapTokenAuth" && given.value.String() != "true") {
			continue
		}
		d.remarks.Denied(given.written, place, d.outcome(r.outcome, r.releases), r.instead)
		return r.releases.Has(d.releases.First)
	}
	return false
}

// outcome doubts what only some of the possible releases do.
func (d decoder) outcome(sure distribution.Outcome, releases distribution.Run) distribution.Outcome {
	if releases.Covers(d.releases) {
		return sure
	}
	return sure.Doubted()
}

// expectations words each type, and lists the kinds of YAML that it takes.
var expectations = map[valueKind]struct {
	words string
	kinds []yaml.Kind
}{
	boolKind:     {"true or false, without quotes", []yaml.Kind{yaml.Bool}},
	intKind:      {"a whole number, without quotes", []yaml.Kind{yaml.Int}},
	stringKind:   {"a string, in quotes", []yaml.Kind{yaml.String}},
	durationKind: {"a duration with its unit, such as 30s", []yaml.Kind{yaml.String}},
	quantityKind: {"a number or a quantity", []yaml.Kind{yaml.String, yaml.Int, yaml.Float}},
	listKind:     {"a list of strings", []yaml.Kind{yaml.List}},
	mapKind:      {"a map of names to strings", []yaml.Kind{yaml.Map}},
	objectKind:   {"a map", []yaml.Kind{yaml.Map}},
}

// takes reports whether kOps may decode a value into a type. It converts none.
func (kind valueKind) takes(value *yaml.Node) bool {
	expected, isChecked := expectations[kind]
	return !isChecked || value.Is(yaml.Null) || value.Is(yaml.Unknown) || !value.Value.Known() || slices.Contains(expected.kinds, value.Kind) ||
		kind == intKind && value.Is(yaml.Float) && !strings.Contains(strings.TrimSuffix(value.String(), ".0"), ".")
}

// checkType returns an entry's value, or an unknown one if that has the wrong type.
func (d decoder) checkType(entry yaml.Entry, forms []*key) *yaml.Node {
	k, value := forms[0], entry.Value
	outcome := d.outcome(distribution.Refused, distribution.Run{First: k.releases.First, Last: forms[len(forms)-1].releases.Last})
	if !slices.ContainsFunc(forms, func(form *key) bool { return form.kind.takes(value) }) {
		d.remarks.Mistyped(entry.Key, expectations[k.kind].words, outcome)
		return yaml.NewUnknown(value.Span())
	}
	switch k.kind {
	case mapKind:
		checked := *value
		checked.Entries = slices.Clone(value.Entries)
		for i, member := range checked.Entries {
			if !stringKind.takes(member.Value) {
				d.remarks.Mistyped(member.Key, expectations[stringKind].words, outcome)
				checked.Entries[i].Value = yaml.NewUnknown(member.Value.Span())
			}
		}
		return &checked
	case listKind:
		if slices.ContainsFunc(value.Items, func(item *yaml.Node) bool { return !stringKind.takes(item) }) {
			d.remarks.Mistyped(entry.Key, expectations[listKind].words, outcome)
			return yaml.NewUnknown(value.Span())
		}
	default:
	}
	return value
}
