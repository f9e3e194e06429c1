package schema

import (
	"maps"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

var kindNames = [...]string{yaml.Null: "null", yaml.Bool: "bool", yaml.Int: "number", yaml.Float: "number", yaml.String: "string", yaml.Map: "map", yaml.List: "list"}

// mistyped records a value that its field cannot take, and returns what to go on with.
func (d *decoder) mistyped(node *yaml.Node, t *catalog.Type, at place, origin setting.Origin) *setting.Setting {
	if d.lenient {
		return &setting.Setting{Origin: origin}
	}
	d.fact("mistypedFields", origin).With("path", at.shown).With("value", node.String()).
		With("found", kindNames[node.Kind]).With("expected", string(t.Kind))
	return &setting.Setting{Origin: origin}
}

func (d *decoder) noteDuplicates(entry yaml.Entry, origin setting.Origin) {
	for _, earlier := range entry.Shadowed {
		d.fact("duplicateFields", origin).With("path", origin.Name).WithBool("merged", false).Relating(earlier.Span(), "this one is lost")
	}
	if entry.Merged {
		d.fact("duplicateFields", origin).With("path", origin.Name).WithBool("merged", true)
	}
}

// unknown records a field that its object lacks, with what may have been meant.
func (d *decoder) unknown(entry yaml.Entry, object *catalog.Type, at place, origin setting.Origin) setting.Fact {
	key := entry.Key.String()
	absence := setting.AbsenceOf(catalog.FieldHistory(d.apiVersion, d.kind, at.general), d.Minor)
	// A field that went while its API version was experimental was never there for users.
	if kind, _ := catalog.KindHistory(d.apiVersion, d.kind).At(absence.Since - 1); absence.Cause == setting.Removed && kind.Experimental {
		absence = setting.Absence{Cause: setting.Never}
	}
	otherKind, otherPath := d.home(key, at.general)
	return d.fact("unknownFields", origin).With("name", key).With("path", at.shown).Because(absence).
		Suggesting(key, maps.Keys(object.Fields)).
		With("otherVersion", d.otherVersion(at.general)).With("otherKind", otherKind).With("otherPath", otherPath).
		With("flag", flagNamedLike(at.general, d.kind, d.Minor))
}

// inNoVersion reports whether a field is unknown whatever fills the hole in the document's API version.
func (d *decoder) inNoVersion(at place) bool {
	return source.HasHole(d.apiVersion) && d.otherVersion(at.general) == ""
}

// otherVersion returns another API version of the kind that has the field.
func (d *decoder) otherVersion(path string) string {
	for _, version := range slices.Backward(catalog.APIVersions(d.kind)) {
		if version != d.apiVersion && len(catalog.FieldHistory(version, d.kind, path)) > 0 {
			return version
		}
	}
	return ""
}

// home finds where a field of this name belongs: the nearest other place in
// this kind, or else the same path in another kind of the API version.
func (d *decoder) home(key, path string) (kind, found string) {
	exists := func(kind, path string) bool {
		_, ok := catalog.FieldHistory(d.apiVersion, kind, path).At(d.Minor)
		return ok
	}
	best := -1
	for _, candidate := range catalog.FieldPaths(d.apiVersion, d.kind) {
		if candidate != key && !strings.HasSuffix(candidate, "."+key) || !exists(d.kind, candidate) {
			continue
		}
		if shared := commonPrefix(candidate, path); shared > best {
			found, best = candidate, shared
		}
	}
	if found != "" {
		return "", found
	}
	for _, other := range catalog.KindNames() {
		if slices.Contains(catalog.APIVersions(other), d.apiVersion) && exists(other, path) {
			return other, path
		}
	}
	return "", ""
}

func commonPrefix(a, b string) int {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}
