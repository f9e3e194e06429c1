package kops

import (
	"maps"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/rules/suggest"
)

// This file finds what is meant by a key that kOps drops.

// dropped is what kOps does with an unknown key. A release that is newer than the tables may have it.
func (d decoder) dropped() distribution.Outcome {
	return d.outcome(distribution.Dropped, distribution.Run{Last: newestRelease()})
}

// remarkUnknown remarks on a key of a section, or of the map inside it that the prefix names.
func (d decoder) remarkUnknown(written source.Text, parent *yaml.Node, component catalog.Component, place, prefix string) {
	name := written.String()
	meant := d.meantKey(name, component)
	home, inner, isInner := strings.Cut(meant, ".")
	switch {
	case isInner && prefix == "":
		d.remarks.Misplaced(written, place, d.dropped(), place+"."+home+", as "+inner)
		return
	case isInner:
		meant = inner
	case prefix != "" && meant != "":
		d.remarks.Misplaced(written, place, d.dropped(), strings.TrimSuffix(place, "."+strings.TrimSuffix(prefix, ".")))
		return
	}
	if owner := d.onlyOwner(name); owner != "" && !strings.EqualFold(meant, name) {
		d.remarks.Misplaced(written, place, d.dropped(), "the Cluster's spec."+sectionNames[owner])
		return
	}
	if parent.Get(meant) != nil {
		meant = ""
	}
	d.remarks.Unknown(written, place, d.dropped(), meant)
}

// meantKey returns the key that a name is a misspelling of, or of whose flag or field. There is none for a setting that kOps lacks.
func (d decoder) meantKey(name string, component catalog.Component) string {
	if len(schemas()[string(component)][name]) > 0 {
		// Other releases have it.
		return ""
	}
	flags, keys := catalog.Flags(component, d.minor), map[string]string{}
	for flag, known := range flags {
		keys[plain(flag)], keys[plain(known.Field)] = "", ""
	}
	all := schemas()[string(component)].keys(d.releases)
	for _, k := range slices.Backward(all) {
		keys[plain(k.flag)], keys[plain(k.field)], keys[plain(flags[k.flag].Field)] = k.name, k.name, k.name
	}
	for _, k := range all {
		keys[plain(k.name[strings.IndexByte(k.name, '.')+1:])] = k.name
	}
	delete(keys, "")
	nearest, _ := suggest.Nearest(name, slices.Values(slices.Sorted(maps.Keys(keys))))
	return keys[nearest]
}

func plain(name string) string { return strings.ToLower(strings.ReplaceAll(name, "-", "")) }

// onlyOwner returns the component whose section alone has a key.
func (d decoder) onlyOwner(name string) (owner catalog.Component) {
	for component := range sectionNames {
		if len(schemas()[string(component)].forms(name, d.releases)) == 0 {
			continue
		}
		if owner != "" {
			return ""
		}
		owner = component
	}
	return owner
}

// checkSpec remarks on the unknown keys of a spec that are meant for a component. The others are kOps's own concern.
func (d decoder) checkSpec(o *object) {
	spec := o.get("spec")
	for _, entry := range spec.Members() {
		name, own := entry.Key.String(), schemas()[o.Kind]
		if len(own[name]) > 0 {
			continue
		}
		meant, _ := suggest.Nearest(name, slices.Values(slices.Sorted(maps.Keys(own))))
		if name == "controlPlaneKubelet" && o.Kind == clusterKind {
			// That is its name in v1alpha3, and in kOps's own messages.
			meant = masterKubelet
		}
		switch owner := d.onlyOwner(name); {
		case isSection(name):
			d.remarks.Misplaced(entry.Key, "An InstanceGroup's spec", d.dropped(), "the Cluster")
		case isSection(meant) || meant == "fileAssets" || meant == "taints":
			if spec.Get(meant) != nil {
				d.remarks.Misplaced(entry.Key, "spec", d.dropped(), "spec."+meant)
			} else {
				d.remarks.Unknown(entry.Key, "spec", d.dropped(), meant)
			}
		case owner == catalog.Kubelet || owner != "" && o.Kind == clusterKind:
			d.remarks.Misplaced(entry.Key, "spec", d.dropped(), "spec."+sectionNames[owner])
		case name == "featureGates":
			d.remarks.Misplaced(entry.Key, "spec", d.dropped(), "the section of each component, such as spec.kubelet")
		}
	}
}

func isSection(name string) bool {
	return name == masterKubelet || slices.Contains(slices.Collect(maps.Values(sectionNames)), name)
}
