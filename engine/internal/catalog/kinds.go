package catalog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/memo"
)

// Kind is one API version of a configuration document on one minor.
type Kind struct {
	APIVersion, Name string
	// Root describes the whole document, apiVersion and kind included.
	Root       *Type
	Deprecated bool
	// An Experimental version is one that kubeadm knows, and refuses to make a cluster from.
	Experimental bool
}

// KindAt gives a kind on m. It reports false unless the component that reads the kind accepts that
// API version there, so an Experimental version appears only in KindHistory.
func KindAt(apiVersion, kind string, m Minor) (Kind, bool) {
	r, ok := rowAt(kindRows(apiVersion, kind), m)
	if !ok || r.has("experimental") {
		return Kind{}, false
	}
	return decodeKind(apiVersion, kind, r, m), true
}

// KindHistory gives the eras of one API version of a kind. A change to any field starts a new one.
func KindHistory(apiVersion, kind string) History[Kind] {
	changes := fieldChanges(apiVersion, kind)
	var h History[Kind]
	for _, r := range kindRows(apiVersion, kind) {
		for m := r.from; m <= r.to; m++ {
			if m == r.from || changes[m] {
				h = append(h, Era[Kind]{From: m, Fact: decodeKind(apiVersion, kind, r, m)})
			}
			h[len(h)-1].To = m
		}
	}
	return h
}

// Served gives the minors that accept one API version of a kind, or zero if none does.
func Served(apiVersion, kind string) (served Range) {
	for _, r := range kindRows(apiVersion, kind) {
		if !r.has("experimental") {
			served = Range{From: cmp.Or(served.From, r.from), To: r.to}
		}
	}
	return served
}

// APIVersions lists every API version that kind has had on any minor, sorted.
func APIVersions(kind string) []string {
	var versions []string
	for _, key := range keysOf("kinds") {
		if name, version, _ := strings.Cut(key, " "); name == kind {
			versions = append(versions, version)
		}
	}
	return versions
}

// KindNames lists every kind of any minor, sorted.
func KindNames() []string {
	var names []string
	for _, key := range keysOf("kinds") {
		name, _, _ := strings.Cut(key, " ")
		names = append(names, name)
	}
	return slices.Compact(names)
}

var defaultViews memo.Map[view, map[string]string]

// Defaults gives what the component fills into an otherwise empty document: JSON text by dotted
// field path, with a map or a list as one entry. A field that is left out keeps its zero value or
// depends on the host. The kubelet's are those that hold with --config.
func Defaults(apiVersion, kind string, m Minor) map[string]string {
	v := view{kindTable("defaults", apiVersion, kind), m}
	return decodeView(&defaultViews, v, func(r row) string { return r.value })
}

func kindRows(apiVersion, kind string) []row { return readTable("kinds").rows(kind + " " + apiVersion) }

func kindTable(folder, apiVersion, kind string) string {
	return folder + "/" + kind + "." + strings.ReplaceAll(apiVersion, "/", ".")
}

func decodeKind(apiVersion, kind string, r row, m Minor) Kind {
	return Kind{
		APIVersion:   apiVersion,
		Name:         kind,
		Root:         rootType(view{kindTable("fields", apiVersion, kind), m}),
		Deprecated:   r.has("deprecated"),
		Experimental: r.has("experimental"),
	}
}

// fieldChanges marks the minors on which some field comes, goes or changes.
func fieldChanges(apiVersion, kind string) map[Minor]bool {
	changes := map[Minor]bool{}
	for r := range readTable(kindTable("fields", apiVersion, kind)).all {
		changes[r.from], changes[r.to+1] = true, true
	}
	return changes
}
