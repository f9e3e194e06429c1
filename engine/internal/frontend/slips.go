package extract

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/rules/suggest"
)

// This file tells a slip in a document's apiVersion or kind from the header of another project's document.

// kindsByGroup holds the kinds of configuration in each API group of the components.
var kindsByGroup = sync.OnceValue(func() map[string][]string {
	kinds := map[string][]string{}
	for _, kind := range catalog.KindNames() {
		for _, apiVersion := range catalog.APIVersions(kind) {
			if group := groupOf(apiVersion); group != "" && !slices.Contains(kinds[group], kind) {
				kinds[group] = append(kinds[group], kind)
			}
		}
	}
	return kinds
})

var ourGroups = sync.OnceValue(func() []string { return slices.Sorted(maps.Keys(kindsByGroup())) })

func isOurGroup(group string) bool { return kindsByGroup()[group] != nil }

func groupOf(apiVersion string) string {
	if group, _, ok := strings.Cut(apiVersion, "/"); ok {
		return group
	}
	return ""
}

// configurationGroup returns the API group of a component's configuration, as it
// is meant, or "" for any other document. Either half of the header may be
// misspelt or missing, unless another project could mean what is left.
func (h header) configurationGroup() string {
	group := h.group()
	switch {
	case h.kind == "ClusterStatus", h.kind == "Event", strings.HasSuffix(h.kind, "List"):
		// These share a group with configuration, but programs write them.
		return ""
	case isOurGroup(group):
		return group
	case h.kind == "Policy" && !strings.Contains(group, ".") && h.has("rules") && !h.has("spec"):
		return auditGroup
	}
	for _, ours := range ourGroups() {
		if misspellsGroup(h.apiVersion, ours) && resembles(h.kind, kindsByGroup()[ours]...) != "" {
			return ours
		}
	}
	versions := catalog.APIVersions(h.kind)
	unclaimed := !strings.Contains(group, ".") || source.HasHole(group) || strings.HasSuffix(group, ".k8s.io") && !strings.HasSuffix(group, ".sigs.k8s.io")
	switch {
	case !unclaimed || len(versions) == 0 || h.kind == "Policy" || h.kind == "Configuration" || h.kind == "Config":
		return ""
	case h.kind == "EncryptionConfig":
		return "apiserver.config.k8s.io"
	}
	return groupOf(versions[0])
}

var versionSuffix = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(/.*|[.\\]?v\d\w*)$`) })

// misspellsGroup reports whether an apiVersion has a group's name but for a few letters or labels.
func misspellsGroup(apiVersion, group string) bool {
	if apiVersion == "" || apiVersion[0]|0x20 != group[0] {
		return false
	}
	written := versionSuffix().ReplaceAllString(strings.ToLower(apiVersion), "")
	labels, own := strings.Split(written, "."), strings.Split(group, ".")
	isForeign := func(label string) bool {
		return !slices.Contains(own, label) && !slices.Contains([]string{"config", "k8s", "kubernetes", "x-kubernetes", "sigs", "com", "org"}, label)
	}
	return resembles(labels[0], own[0]) != "" && !slices.ContainsFunc(labels[1:], isForeign) || resembles(written, group) != ""
}

// resembles returns the name that a word is, or misspells, or "".
func resembles(word string, names ...string) string {
	if slices.Contains(names, word) {
		return word
	}
	for _, name := range names {
		if len(word) >= len("arg") && word == name[:len(name)-1] || swapsLetters(word, name) {
			return name
		}
	}
	meant, _ := suggest.Nearest(word, slices.Values(names))
	return meant
}

// swapsLetters finds the commonest slip in a name that is too short to be allowed two edits.
func swapsLetters(word, name string) bool {
	for i := 1; len(word) == len(name) && i < len(word); i++ {
		if word[i-1] != name[i-1] {
			return word[i-1] == name[i] && word[i] == name[i-1] && word[i+1:] == name[i+1:]
		}
	}
	return false
}

// isKindCluster accepts kind's Cluster, with its header as it is meant.
func (h header) isKindCluster() bool {
	switch {
	case h.kind == "" && h.has("kubeadmConfigPatches"):
		return true
	case h.group() == "" && !strings.Contains(h.apiVersion, "."):
		return h.kind == "Cluster" && h.has("nodes", "kubeadmConfigPatches") && !h.has("metadata", "spec")
	}
	return misspellsGroup(h.apiVersion, kindGroup) && (h.kind == "" || resembles(h.kind, "Cluster") != "")
}

// checkKindHeader reports a header that kind refuses. A document without one is appended to another.
func (r *reader) checkKindHeader(node *yaml.Node) {
	switch h := headerOf(node); {
	case h.apiVersion == "" && h.kind == "":
	case h.apiVersion == "kind.sigs.k8s.io/v1alpha2", h.apiVersion == "kind.sigs.k8s.io/v1alpha3":
		r.checkHeader(node, "kind", "Cluster", h.apiVersion)
	default:
		r.checkHeader(node, "kind", "Cluster", kindGroup+"/v1alpha4")
	}
}

// clusterAPIKinds holds the API group of each of Cluster API's kinds that has kubeadm's settings.
var clusterAPIKinds = map[string]string{
	"KubeadmConfig": "bootstrap.cluster.x-k8s.io", "KubeadmConfigTemplate": "bootstrap.cluster.x-k8s.io",
	"KubeadmControlPlane": "controlplane.cluster.x-k8s.io", "KubeadmControlPlaneTemplate": "controlplane.cluster.x-k8s.io",
}

// clusterAPIKind returns the one of those kinds that a header is meant to have, or "".
func (h header) clusterAPIKind() string {
	if !strings.HasPrefix(h.kind, "K") && !strings.HasPrefix(h.kind, "k") {
		return ""
	}
	kind := resembles(h.kind, slices.Sorted(maps.Keys(clusterAPIKinds))...)
	if kind == "" || strings.Contains(h.group(), ".") && !strings.HasSuffix(h.group(), "cluster.x-k8s.io") && !misspellsGroup(h.apiVersion, clusterAPIKinds[kind]) {
		return ""
	}
	return kind
}

var wellFormedVersion = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^v\d+((alpha|beta)\d+)?$`) })

// checkClusterAPIHeader reports a slip in the header of one of those kinds, and whether there is one.
func (r *reader) checkClusterAPIHeader(node *yaml.Node) bool {
	h := headerOf(node)
	kind := h.clusterAPIKind()
	_, version, _ := strings.Cut(h.apiVersion, "/")
	if kind == "" || !h.has("spec") || h.apiVersion == "" && liesAmongPatches(r.file.Place) {
		return false
	}
	if !wellFormedVersion().MatchString(version) {
		version = "v1beta2"
	}
	return r.checkHeader(node, "Kubernetes", kind, clusterAPIKinds[kind]+"/"+version)
}

// theKubelet is the one reader of these documents that takes their header's keys in any case.
const theKubelet = "the kubelet"

// checkHeader reports whether a document's reader refuses it for want of a kind and one of
// some API versions, the first of which is the best. Rules judge the headers of the catalog's kinds.
func (r *reader) checkHeader(node *yaml.Node, reader, kind string, apiVersions ...string) (refused bool) {
	if len(node.Members()) == 0 {
		return false
	}
	for _, field := range []struct {
		key     string
		allowed []string
	}{{"apiVersion", apiVersions}, {"kind", []string{kind}}} {
		value := node.Get(field.key)
		for _, entry := range node.Members() {
			if value == nil && reader == theKubelet && strings.EqualFold(entry.Key.String(), field.key) {
				value = entry.Value
			}
		}
		at, problem := value.Span(), fmt.Sprintf("the %s cannot be %q", field.key, value)
		switch {
		case slices.Contains(field.allowed, value.String()), source.HasHole(value.String()), value == nil && node.Open:
			continue
		case value.String() == "":
			at, problem = misspeltKey(node, field.key).Or(node.Entries[0].Key.Span()), "the document has no "+field.key
		}
		r.broken(at, fmt.Sprintf("%s: %s refuses it. Write %s: %s", problem, reader, field.key, field.allowed[0]))
		refused = true
	}
	return refused
}

// checkObjectHeader is checkHeader for an object of the API. It leaves alone another
// project's kind of the same name and, unless the object is whole, what a patch may lack.
func (r *reader) checkObjectHeader(node *yaml.Node, reader, kind string, whole bool, apiVersions ...string) {
	h := headerOf(node)
	foreign := strings.Contains(h.group(), ".") && !strings.HasSuffix(h.group(), ".k8s.io")
	lacks := func(key, value string) bool { return value == "" && misspeltKey(node, key).IsZero() }
	if !foreign && (whole || !lacks("apiVersion", h.apiVersion) && !lacks("kind", h.kind)) {
		r.checkHeader(node, reader, kind, apiVersions...)
	}
}

// misspeltKey returns the place of a map's key that is meant to be another, if it has one.
func misspeltKey(node *yaml.Node, meant string) source.Span {
	for _, entry := range node.Members() {
		if resembles(entry.Key.String(), meant) != "" {
			return entry.Key.Span()
		}
	}
	return source.Span{}
}
