package schema

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
)

// Current returns the API version of a kind that is best to use on a minor, or "" if there is none.
func Current(kind string, minor catalog.Minor) string {
	accepted := acceptedVersions(kind, minor)
	if len(accepted) == 0 {
		return ""
	}
	return accepted[len(accepted)-1]
}

// acceptedVersions lists a kind's API versions on a minor, the most stable last.
func acceptedVersions(kind string, minor catalog.Minor) []string {
	versions := slices.DeleteFunc(catalog.APIVersions(kind), func(version string) bool {
		_, ok := catalog.KindAt(version, kind, minor)
		return !ok
	})
	slices.SortFunc(versions, func(a, b string) int {
		return cmp.Or(cmp.Compare(stability(a), stability(b)), cmp.Compare(a, b))
	})
	return versions
}

func stability(apiVersion string) int {
	switch {
	case strings.Contains(apiVersion, "alpha"):
		return 0
	case strings.Contains(apiVersion, "beta"):
		return 1
	default:
		return 2
	}
}

// resolve returns the schema to read a document by, and records an API version
// that the minor lacks or has deprecated. It reports whether the document's
// fields can be held to that schema.
func (d *decoder) resolve(origin setting.Origin) (root *catalog.Type, exact bool) {
	if kind, ok := catalog.KindAt(d.apiVersion, d.kind, d.Minor); ok {
		if kind.Deprecated && origin.Written() {
			d.versionFact("deprecatedAPIVersions", origin)
		}
		return kind.Root, true
	}
	history := slices.DeleteFunc(catalog.KindHistory(d.apiVersion, d.kind), func(era catalog.Era[catalog.Kind]) bool {
		return era.Fact.Experimental
	})
	if !source.HasHole(d.apiVersion) && !d.lenient {
		absence := setting.AbsenceOf(history, d.Minor)
		if d.apiVersion == "" {
			absence = setting.Absence{Cause: "missing"}
		}
		d.versionFact("unknownAPIVersions", origin).Because(absence)
	}
	if len(history) > 0 {
		return history[len(history)-1].Fact.Root, false
	}
	kind, _ := catalog.KindAt(Current(d.kind, d.Minor), d.kind, d.Minor)
	return kind.Root, false
}

func (d *decoder) versionFact(kind string, origin setting.Origin) setting.Fact {
	// Two groups have a kind called Policy.
	replacement := Current(d.kind, d.Minor)
	for _, version := range acceptedVersions(d.kind, d.Minor) {
		if path.Dir(version) == path.Dir(d.apiVersion) {
			replacement = version
		}
	}
	return d.fact(kind, origin).With("replacement", replacement)
}
