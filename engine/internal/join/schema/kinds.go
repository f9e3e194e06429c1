package schema

import (
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
	"github.com/kubevet/kubevet/rules/suggest"
)

// MeantKind returns the kind of an API group that an unknown kind misspells or cuts short, or "".
func MeantKind(apiVersion, kind string) string {
	inGroup := slices.DeleteFunc(slices.Clone(catalog.KindNames()), func(name string) bool {
		return !slices.ContainsFunc(catalog.APIVersions(name), func(version string) bool { return path.Dir(version) == path.Dir(apiVersion) })
	})
	for _, name := range inGroup {
		if kind != "" && strings.HasPrefix(name, kind) {
			return name
		}
	}
	meant, _ := suggest.Nearest(kind, slices.Values(inGroup))
	return meant
}

// noteUnknownKind records a document whose kind no release has.
func (d *decoder) noteUnknownKind(origin setting.Origin) {
	if d.lenient || source.HasHole(d.kind+d.apiVersion) {
		return
	}
	versionExists := slices.ContainsFunc(catalog.KindNames(), func(kind string) bool {
		_, ok := catalog.KindAt(d.apiVersion, kind, d.Minor)
		return ok
	})
	d.fact("unknownKinds", origin).With("suggestion", MeantKind(d.apiVersion, d.kind)).WithBool("versionExists", versionExists)
}
