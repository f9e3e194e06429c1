// Package kops is the front end for kOps, whose Cluster and InstanceGroup have a typed key for each flag that they can set.
//
// Reading keeps each object as a file of its own machine, beside its file assets. Planning gives each group its Cluster.
// A node then merges the sections that apply to it, and writes them as kOps does, by the tables.
//
// No file states the release of kOps. It is one of those that take the cluster's minor, and what holds for only some of them gives
// no error. Where they write a key in different ways, the release that has the minor's own number counts.
package kops

import (
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/rules/suggest"
)

const (
	apiGroup    = "kops.k8s.io"
	clusterKind = "Cluster"
	groupKind   = "InstanceGroup"
	// objectInstall is where an object is taken to lie on its machine.
	objectInstall = "/opt/kops/conf/object.yaml"
)

// FrontEnd reads kOps's Cluster and InstanceGroup.
var FrontEnd = &frontend.FrontEnd{
	Signs: signs.Signs{
		Words:  []string{apiGroup + "/v1", "kops/v1alpha"},
		Groups: []string{apiGroup + "/v1", "kops/v1alpha"},
		Nested: []string{apiGroup + "/v1", "kops/v1alpha"},
	},
	Takes:    isOutput,
	ReadFile: func(*frontend.Reader, *model.File) bool { return false },
	Shapes:   []*frontend.Shape{{Match: isObject, Read: readObject, ReadNested: readObject, LooksOurs: showsSettings, Bears: bears}},
	Plan:     plan,
}

// isOutput reports whether a file is one that kOps writes for its nodes, as `kops update cluster --target terraform` leaves them in a tree.
func isOutput(file *model.File) bool {
	return strings.Contains(file.Name, "_nodeupconfig-") || file.Embedded && (file.Name == "cluster_spec.yaml" || file.Name == "ig_spec.yaml")
}

func isObject(h frontend.Header) bool {
	group := path.Dir(h.APIVersion)
	return (group == apiGroup || group == "kops") && meantKind(h) != ""
}

func meantKind(h frontend.Header) string { return suggest.Resembles(h.Kind, clusterKind, groupKind) }

// showsSettings passes over the many groups that only choose machines.
func showsSettings(h frontend.Header, content string) bool {
	return h.Kind == clusterKind || signs.ContainsAny(content, []string{"kubelet:", "taints:", "fileAssets:"})
}

// bears reports whether what stands at a path decides something for a component.
func bears(keys []string) bool {
	switch {
	case len(keys) == 0:
		return true
	case keys[0] != "spec":
		return keys[0] != "metadata"
	case len(keys) == 1 || isSection(keys[1]):
		return true
	case len(keys) == 2:
		return slices.Contains([]string{
			"kubernetesVersion", "role", "taints", "fileAssets", "hooks", "additionalUserData", "networking",
			"authorization", "authentication", "encryptionConfig",
		}, keys[1])
	default:
		return keys[1] == "fileAssets"
	}
}

func readObject(d *frontend.Documents, node *yaml.Node) bool {
	h := frontend.HeaderOf(node)
	if !h.Has("spec") {
		// It only refers to an object, as the target of a patch does.
		return false
	}
	if d.CheckHeader(node, "kOps", meantKind(h), h.APIVersion) {
		return true
	}
	m := d.NewMachine(d.File)
	m.Found = true
	writeAssets(m, node.Get("spec"))
	m.Finish()
	if version := node.Get("apiVersion").Text(); version.Known() && !slices.Contains([]string{"v1alpha1", "v1alpha2"}, path.Base(h.APIVersion)) {
		if showsSettings(h, node.Raw.String()) {
			d.Unevaluated(version.Span(), "kOps's objects are read in the version v1alpha2, and not in "+path.Base(h.APIVersion))
		}
		return true
	}

	file := m.Generated(objectInstall, node)
	if file.Caveat == model.Templated {
		// What a template's blocks may add is unknown in the object, and the rest is written whenever the object is.
		file.Caveat = model.NoCaveat
	}
	file.Documents = []model.Document{{APIVersion: h.APIVersion, Kind: h.Kind, Node: node, File: file}}
	// kOps takes the scheduler's configuration as one more object beside its Cluster.
	if h.Kind == clusterKind {
		if scheduler := d.Find(schedulerKind, "kind"); scheduler != nil {
			at := slices.IndexFunc(d.File.Documents, func(document model.Document) bool { return document.Node == scheduler })
			file.Documents = append(file.Documents, d.File.Documents[at])
		}
	}
	d.Keep(file)
	return true
}
