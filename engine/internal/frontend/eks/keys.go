package eks

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/rules/suggest"
)

// section is a map of a tool's schema that has the kubelet's settings, or leads to them.
type section struct {
	place string
	// keys are those that lead to the kubelet, and others any that could be taken for a slip in one of them.
	keys, others []string
	// closed says that it has no more keys than those. In any other section, only what is meant for the kubelet is checked.
	closed bool
	// homes gives the place of keys that belong elsewhere, and fieldsHome that of the kubelet's own fields.
	homes      map[string]string
	fieldsHome string
	// outcome is what becomes of a key that it lacks.
	outcome distribution.Outcome
}

// check remarks on the keys of a map that the section lacks.
func (s section) check(remarks *distribution.Remarks, object *yaml.Node) {
	for _, entry := range object.Members() {
		key := entry.Key.String()
		if !entry.Key.Known() || slices.Contains(s.keys, key) || slices.Contains(s.others, key) {
			continue
		}
		meant := suggest.Resembles(key, s.keys...)
		switch {
		case s.homes[key] != "":
			remarks.Misplaced(entry.Key, s.place, s.outcome, s.homes[key])
		case s.fieldsHome != "" && distribution.IsField(catalog.Kubelet, key):
			remarks.Misplaced(entry.Key, s.place, s.outcome, s.fieldsHome)
		case strings.EqualFold(key, meant) && s.outcome == distribution.Refused:
			// eksctl's search for unknown keys ignores case, and its decoder does not.
			remarks.Unknown(entry.Key, s.place, distribution.Dropped, meant)
		case meant != "", s.closed:
			remarks.Unknown(entry.Key, s.place, s.outcome, meant)
		case strings.HasPrefix(key, "kubelet"):
			remarks.Misplaced(entry.Key, s.place, s.outcome, s.fieldsHome)
		}
	}
}

// checkString remarks on a value that a Go decoder does not take for a string, and reports whether it may be one.
func checkString(remarks *distribution.Remarks, key source.Text, value *yaml.Node, expected string, outcome distribution.Outcome) bool {
	if value.Is(yaml.String) || value.Is(yaml.Unknown) || value.Is(yaml.Null) {
		return true
	}
	// The key keeps its name, and is shown at the value.
	remarks.Mistyped(source.Mapped(key.String(), value.Span().Or(key.Span())), expected, outcome)
	return false
}

// keyOf returns a map's key as it is written.
func keyOf(object *yaml.Node, key string) source.Text {
	entry, _ := object.Entry(key)
	return entry.Key
}

func valuesOf(object *yaml.Node) map[string]*yaml.Node {
	values := map[string]*yaml.Node{}
	for _, entry := range object.Members() {
		values[entry.Key.String()] = entry.Value
	}
	return values
}

// rewrite returns a copy of a map with the value that a function gives for each entry, and without those for which it gives nil.
func rewrite(object *yaml.Node, value func(yaml.Entry) *yaml.Node) *yaml.Node {
	changed := *object
	changed.Entries = nil
	for _, entry := range object.Entries {
		if entry.Value = value(entry); entry.Value != nil {
			changed.Entries = append(changed.Entries, entry)
		}
	}
	return &changed
}
