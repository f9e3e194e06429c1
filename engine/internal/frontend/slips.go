package frontend

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/rules/suggest"
)

// This file tells a slip in a document's apiVersion or kind from the header of another project's document.

// ConfigurationGroup returns the API group of a component's configuration, as it
// is meant, or "" for any other document. Either half of the header may be
// misspelt or missing, unless another project could mean what is left.
func (h Header) ConfigurationGroup() string {
	group := h.Group()
	switch {
	case h.Kind == "ClusterStatus", h.Kind == "Event", strings.HasSuffix(h.Kind, "List"):
		// These share a group with configuration, but programs write them.
		return ""
	case h.Kind == "Kustomization":
		// A tree may have thousands, and their groups are near enough to be compared letter by letter.
		return ""
	case signs.KindsOf(group) != nil:
		return group
	case h.Kind == "Policy" && !strings.Contains(group, ".") && h.Has("rules") && !h.Has("spec"):
		return "audit.k8s.io"
	}
	for _, ours := range signs.Groups() {
		if MisspellsGroup(h.APIVersion, ours) && suggest.Resembles(h.Kind, signs.KindsOf(ours)...) != "" {
			return ours
		}
	}
	versions := catalog.APIVersions(h.Kind)
	unclaimed := !strings.Contains(group, ".") || source.HasHole(group) || strings.HasSuffix(group, ".k8s.io") && !strings.HasSuffix(group, ".sigs.k8s.io")
	switch {
	case !unclaimed || len(versions) == 0 || h.Kind == "Policy" || h.Kind == "Configuration" || h.Kind == "Config":
		return ""
	case h.Kind == "EncryptionConfig":
		return "apiserver.config.k8s.io"
	}
	return signs.GroupOf(versions[0])
}

var versionSuffix = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(/.*|[.\\]?v\d\w*)$`) })

// MisspellsGroup reports whether an apiVersion has a group's name but for a few letters or labels.
func MisspellsGroup(apiVersion, group string) bool {
	if apiVersion == "" || apiVersion[0]|0x20 != group[0] {
		return false
	}
	written := versionSuffix().ReplaceAllString(strings.ToLower(apiVersion), "")
	labels, own := strings.Split(written, "."), strings.Split(group, ".")
	isForeign := func(label string) bool {
		return !slices.Contains(own, label) && !slices.Contains([]string{"config", "k8s", "kubernetes", "x-kubernetes", "sigs", "com", "org"}, label)
	}
	return suggest.Resembles(labels[0], own[0]) != "" && !slices.ContainsFunc(labels[1:], isForeign) || suggest.Resembles(written, group) != ""
}

// TheKubelet is the one reader of these documents that takes their header's keys in any case.
const TheKubelet = "the kubelet"

// CheckHeader reports whether a document's reader refuses it for want of a kind and one of
// some API versions, the first of which is the best. Rules judge the headers of the catalog's kinds.
func (d *Documents) CheckHeader(node *yaml.Node, reader, kind string, apiVersions ...string) (refused bool) {
	if len(node.Members()) == 0 {
		return false
	}
	for _, field := range []struct {
		key     string
		allowed []string
	}{{"apiVersion", apiVersions}, {"kind", []string{kind}}} {
		value := node.Get(field.key)
		for _, entry := range node.Members() {
			if value == nil && reader == TheKubelet && strings.EqualFold(entry.Key.String(), field.key) {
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
		d.Broken(at, fmt.Sprintf("%s: %s refuses it. Write %s: %s", problem, reader, field.key, field.allowed[0]))
		refused = true
	}
	return refused
}

// CheckObjectHeader is CheckHeader for an object of the API. It leaves alone another
// project's kind of the same name and, unless the object is whole, what a patch may lack.
func (d *Documents) CheckObjectHeader(node *yaml.Node, reader, kind string, whole bool, apiVersions ...string) {
	h := HeaderOf(node)
	foreign := strings.Contains(h.Group(), ".") && !strings.HasSuffix(h.Group(), ".k8s.io")
	lacks := func(key, value string) bool { return value == "" && misspeltKey(node, key).IsZero() }
	if !foreign && (whole || !lacks("apiVersion", h.APIVersion) && !lacks("kind", h.Kind)) {
		d.CheckHeader(node, reader, kind, apiVersions...)
	}
}

// misspeltKey returns the place of a map's key that is meant to be another, if it has one.
func misspeltKey(node *yaml.Node, meant string) source.Span {
	for _, entry := range node.Members() {
		if suggest.Resembles(entry.Key.String(), meant) != "" {
			return entry.Key.Span()
		}
	}
	return source.Span{}
}
