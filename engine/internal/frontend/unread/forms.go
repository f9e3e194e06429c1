package unread

import (
	_ "embed"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// form is a map in some program's schema whose keys are those of components, or one component's settings.
type form struct {
	// name is what the warning calls it. If it is empty, the file's language is named.
	name string
	// within is a language, or the group and kind of an object with a slash between them. If it is empty, the form may stand anywhere.
	within string
	// path is the last keys on the way to the map. Without any, the map is the object itself.
	path []string
	// component is the one that the map is about, if it is about only one.
	component catalog.Component
	// settings are patterns of the keys that its program turns into flags or fields. A ! leaves keys out.
	settings []string
	// versions are the paths that may state the version, from the map or from the object.
	versions []string
}

//go:embed forms.tsv
var formTable string

var forms = distribution.Table(formTable, func(r distribution.Row) *form {
	column := func(i int) string { return strings.TrimPrefix(r.At(i), "-") }
	list := func(i int, separator rune) []string {
		return strings.FieldsFunc(column(i), func(c rune) bool { return c == separator })
	}
	return &form{column(0), column(1), list(2, '.'), catalog.Component(column(3)), list(4, ','), list(5, ',')}
})

// kind returns that of the object which the form lies in, or "".
func (f *form) kind() string {
	_, kind, _ := strings.Cut(f.within, "/")
	return kind
}

// mayBeIn reports whether a text has all the names that lead to the form.
func (f *form) mayBeIn(content string) bool {
	return strings.Contains(content, f.kind()) && !slices.ContainsFunc(f.path, func(key string) bool { return !strings.Contains(content, key) })
}

// isAt reports whether the form's map lies at a place.
func (f *form) isAt(p place) bool {
	keys := p.keys
	switch group, kind, ofObject := strings.Cut(f.within, "/"); {
	case ofObject && (p.object.kind != kind || p.object.group != group && p.object.group != anyGroup):
		return false
	case ofObject && len(f.path) == 0:
		return len(keys) == p.object.depth
	case !ofObject && f.within != "" && (p.language == nil || p.language.Name != f.within):
		return false
	}
	return len(keys) >= len(f.path) && slices.Equal(keys[len(keys)-len(f.path):], f.path)
}

// isSetting reports whether a key becomes a flag or a field. Only a component's own map is taken to have nothing else.
func (f *form) isSetting(key string, ofComponent bool) (is bool) {
	for _, pattern := range f.settings {
		pattern, leavesOut := strings.CutPrefix(pattern, "!")
		if matches, _ := path.Match(pattern, key); matches && (ofComponent || pattern == key) {
			is = !leavesOut
		}
	}
	return is
}

// versionIn returns the text that states the form's version in one of some maps.
func (f *form) versionIn(maps ...*yaml.Node) source.Text {
	for _, keys := range f.versions {
		for _, node := range maps {
			if version := naming.VersionIn(node.Get(strings.Split(keys, ".")...).Text()); version.Len() > 0 {
				return version
			}
		}
	}
	return source.Text{}
}
