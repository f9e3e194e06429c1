// Package inspect lays a component's effective configuration out as a list of
// settings, each with its origin.
package inspect

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/join/effective"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
)

// Row is one setting.
type Row struct {
	// Name is the setting's name as rules write it, and Key is its last part.
	Name, Key string
	// Value is as rules see it. If it is Unknown, it is the text that stands for it.
	Value   any
	Unknown bool
	// Default and Generated say that no file gives the setting, but the component or a tool does.
	Default, Generated bool
	// Ignored says that the setting is a flag that has no effect beside --config.
	Ignored bool
	// Flag is the flag that gives a field.
	Flag string
	Span source.Span
	// Overrode holds what the value replaced, the latest first.
	Overrode []Row
}

// Rows lists what is given, and then the defaults. A flag and its field are one row.
func Rows(c *effective.Component) []Row {
	l := lister{applied: map[string]bool{}}
	input := c.Input()
	for _, section := range []string{effective.Config, effective.Documents} {
		l.members(section+".", input[section], c.Section(section))
	}
	// The defaults of some hundred gates would bury the rest.
	l.members(effective.Gates+".", nil, c.Section(effective.Gates))
	fields := l.rows
	l.rows = nil
	l.flags(c, input[effective.Flags])

	hasGates := len(c.Section(effective.Gates).Members()) > 0
	rows := slices.DeleteFunc(append(l.rows, fields...), func(row Row) bool {
		repeatsGates := row.Name == "--feature-gates" || strings.HasPrefix(row.Name, "config.featureGates")
		return row.Default && isEmpty(row.Value) || hasGates && repeatsGates && !row.Ignored
	})
	given := slices.DeleteFunc(slices.Clone(rows), func(row Row) bool { return row.Default })
	return append(given, slices.DeleteFunc(rows, func(row Row) bool { return !row.Default })...)
}

type lister struct {
	rows []Row
	// applied holds the flags that gave a field its value.
	applied map[string]bool
}

func (l *lister) flags(c *effective.Component, values any) {
	known := c.KnownFlags()
	flags := c.Section(effective.Flags)
	plain, _ := values.(map[string]any)
	for _, name := range keysOf(plain, flags) {
		given, hasField := flags.Get(name), known[name].Field != "" && c.Section(effective.Config) != nil
		switch {
		case given == nil && (hasField || known[name].Deprecated || known[name].Hidden || name == "help" || name == "version"), l.applied["--"+name]:
		case given == nil:
			l.rows = append(l.rows, Row{Name: "--" + name, Key: name, Value: plain[name], Default: true})
		case given.Name != "":
			row := rowOf("--"+name, name, given)
			row.Flag, row.Ignored = "", hasField
			l.rows = append(l.rows, row)
		}
	}
}

func (l *lister) members(prefix string, values any, given *setting.Setting) {
	plain, _ := values.(map[string]any)
	for _, key := range keysOf(plain, given) {
		if key != "apiVersion" && key != "kind" || strings.Count(prefix, ".") > 2 {
			l.add(prefix+key, key, plain[key], given.Get(key))
		}
	}
}

func (l *lister) add(name, key string, value any, given *setting.Setting) {
	_, nested := value.(map[string]any)
	if given != nil {
		l.applied[flagOf(given)] = true
	}
	switch {
	case given == nil && nested, given != nil && splits(given) && given.Kind != setting.List:
		l.members(name+".", value, given)
	case given == nil:
		l.rows = append(l.rows, Row{Name: name, Key: key, Value: value, Default: true})
	case splits(given):
		for i, item := range given.Items {
			l.add(fmt.Sprintf("%s[%d]", name, i), key, nil, item)
		}
	case given.Kind != setting.Unknown || given.Name != "" || given.Written():
		l.rows = append(l.rows, rowOf(name, key, given))
	}
}

// splits reports whether a collection's members need rows of their own: it has
// defaults, or maps in it, or members that came from elsewhere. A list item of
// plain values, such as an entry of extraArgs, stays whole.
func splits(s *setting.Setting) bool {
	if len(s.Overrode) > 0 {
		return false
	}
	members := slices.AppendSeq(slices.Clone(s.Items), maps.Values(s.Fields))
	return s.Kind == setting.Object && s.Get("value") == nil || slices.ContainsFunc(members, func(member *setting.Setting) bool {
		return len(member.Fields) > 0 || len(member.Overrode) > 0 || member.Kind == setting.Unknown && s.Kind == setting.Map ||
			member.Place().File != s.Place().File
	})
}

func rowOf(name, key string, s *setting.Setting) Row {
	row := Row{Name: name, Key: key, Value: s.Plain(), Flag: flagOf(s), Span: s.Place()}
	// A value with no name and no place is a default that the component works out.
	row.Default = s.Name == "" && !s.Generated && !s.AnyWritten()
	row.Generated = !row.Default && (s.Generated || !s.AnyWritten())
	if s.Kind == setting.Unknown {
		row.Value, row.Unknown = source.Display(s.Text), true
	}
	for _, old := range slices.Backward(s.Overrode) {
		row.Overrode = append(row.Overrode, rowOf(name, key, old))
	}
	return row
}

func flagOf(s *setting.Setting) string {
	if strings.HasPrefix(s.Name, "--") {
		return s.Name
	}
	return ""
}

func keysOf(plain map[string]any, given *setting.Setting) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(given.Keys(), maps.Keys(plain)))))
}

func isEmpty(value any) bool {
	list, isList := value.([]any)
	object, isObject := value.(map[string]any)
	return value == nil || value == "" || isList && len(list) == 0 || isObject && len(object) == 0
}
