package schema

import (
	"strings"

	"github.com/kubevet/kubevet/engine/internal/catalog"
)

// Many settings are only a flag or only a field, and people write them as the other.

// FieldNamedLike returns the top-level field of a component's configuration that has a flag's words, or "".
func FieldNamedLike(flag string, component catalog.Component, minor catalog.Minor) string {
	name := component.ConfigKind()
	kind, ok := catalog.KindAt(Current(name, minor), name, minor)
	if !ok {
		return ""
	}
	return namesake(flag, kind.Root.Fields)
}

// flagNamedLike returns the flag that has a field's words, of the component that reads a kind, or "".
func flagNamedLike(field, kind string, minor catalog.Minor) string {
	component := catalog.Find(func(d *catalog.Descriptor) bool { return kind != "" && d.ConfigKind == kind })
	flags := catalog.Flags(component, minor)
	if name := namesake(field, flags); flags[name].Field == "" {
		return name
	}
	return ""
}

func namesake[T any](name string, candidates map[string]T) string {
	name = strings.ReplaceAll(name, "-", "")
	for candidate := range candidates {
		if strings.EqualFold(strings.ReplaceAll(candidate, "-", ""), name) {
			return candidate
		}
	}
	return ""
}
