package effective

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
)

// noteNames records the plugins, ciphers and the like that the minor does not have.
func (j *joiner) noteNames() {
	for _, list := range catalog.NameSettings(j.Name, j.Minor) {
		j.Root.Each(list.Path, func(path []string, value *setting.Setting) {
			name, origin := value.Text, value.Origin
			if list.Set == catalog.APIGroupVersions {
				name, origin = path[len(path)-1], origin.KeyOnly()
			} else if !value.Known() {
				return
			}
			if name, ok := memberName(list.Set, name); ok {
				j.noteName(list.Set, name, origin)
			}
		})
	}
}

// memberName returns the part of a value that must be in the set, if there is one.
func memberName(set catalog.NameSet, value string) (string, bool) {
	switch set {
	case catalog.Controllers:
		return strings.TrimPrefix(value, "-"), value != "*"
	case catalog.APIGroupVersions:
		parts := strings.Split(value, "/")
		return strings.Join(parts[:min(2, len(parts))], "/"), value != "" && parts[0] != "api" && parts[0] != "v1" && parts[0] != ""
	case catalog.TLSVersions:
		return value, value != ""
	default:
		return value, true
	}
}

func (j *joiner) noteName(set catalog.NameSet, name string, origin setting.Origin) {
	history := catalog.NameHistory(set, name)
	if _, ok := history.At(j.Minor); ok || source.HasHole(name) {
		return
	}
	members := catalog.Names(set, j.Minor)
	if len(members) == 0 {
		return
	}
	fact := j.facts.Add("unknownNames", origin).With("set", string(set)).With("name", name).With("setting", origin.Name).
		Because(setting.AbsenceOf(history, j.Minor)).Suggesting(name, slices.Values(members))
	if group, _, versioned := strings.Cut(name, "/"); set == catalog.APIGroupVersions {
		fact.WithBool("groupExists", versioned && slices.ContainsFunc(members, func(member string) bool { return strings.HasPrefix(member, group+"/") }))
	}
}
