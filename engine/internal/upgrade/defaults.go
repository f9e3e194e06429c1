package upgrade

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/check"
	"github.com/kubevet/kubevet/engine/internal/effective"
	"github.com/kubevet/kubevet/engine/internal/effective/setting"
	"github.com/kubevet/kubevet/engine/internal/source"
	"github.com/kubevet/kubevet/rules"
)

// ChangedDefault is the rule of the findings that tell of a new default.
const ChangedDefault = "changed-default"

// shift is a change to the defaults that a component relies on.
type shift struct {
	setting, message string
	place            source.Span
}

// changedDefaults compares the same components on two minors. A change that
// several have in common is one finding, with the others as related places.
func changedDefaults(before, after []check.Subject) []check.Finding {
	type key struct {
		name   catalog.Component
		anchor source.Span
	}
	earlier := map[key]*effective.Component{}
	for _, subject := range before {
		earlier[key{subject.Component.Name, subject.Component.Launch.Anchor}] = subject.Component
	}
	var findings []check.Finding
	index := map[string]int{}
	for _, subject := range after {
		c := subject.Component
		old := earlier[key{c.Name, c.Launch.Anchor}]
		if old == nil || old.Minor == c.Minor || c.Launch.Dormant || c.Launch.Anchor.IsZero() {
			continue
		}
		for _, s := range (comparison{old, c}).shifts() {
			place := s.place.Or(c.Launch.Anchor)
			if i, seen := index[s.message]; seen {
				findings[i].Related = append(findings[i].Related, source.Note{Span: place, Message: "also for this " + string(c.Name)})
				continue
			}
			index[s.message] = len(findings)
			findings = append(findings, check.Finding{
				Rule: ChangedDefault, Level: rules.Note, Message: s.message, Span: place,
				Component: c.Name, Settings: []string{s.setting}, Minors: []catalog.Minor{c.Minor},
			})
		}
	}
	return findings
}

// comparison is one component on two minors.
type comparison struct{ old, now *effective.Component }

func (c comparison) shifts() []shift {
	was, is := c.old.Defaults(), c.now.Defaults()
	config := c.now.Section(effective.Config)
	return slices.Concat(
		c.fields("", config, config, was[effective.Config], is[effective.Config]),
		c.flags(was[effective.Flags], is[effective.Flags]),
		c.documents(),
		c.gates(was[effective.Gates], is[effective.Gates]),
	)
}

// differing lists the keys that both minors have, with different values.
func differing[T any](was, is map[string]T) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(is)), func(key string) bool {
		old, existed := was[key]
		return !existed || reflect.DeepEqual(old, is[key])
	})
}

// unset reports whether the tree shows that nothing gives a key below a setting.
func unset(parent *setting.Setting, key string) bool {
	return parent == nil || parent.Get(key) == nil && !parent.Open && parent.Sight != setting.Unseen && parent.Kind != setting.Unknown
}

func (c comparison) fields(prefix string, root, given *setting.Setting, was, is map[string]any) []shift {
	var shifts []shift
	for _, key := range differing(was, is) {
		old, _ := was[key].(map[string]any)
		inner, nested := is[key].(map[string]any)
		switch field := given.Get(key); {
		case key == "apiVersion" || key == effective.GatesField || field == nil && !unset(given, key):
		case nested && (field == nil || field.Kind == setting.Object):
			shifts = append(shifts, c.fields(prefix+key+".", root, field, old, inner)...)
		case field == nil:
			shifts = append(shifts, c.value(prefix+key, root.Place(), asJSON(was[key]), asJSON(is[key])))
		}
	}
	return shifts
}

// flags leaves out those that count as fields, and those that are not to be set any more.
func (c comparison) flags(was, is map[string]any) []shift {
	var shifts []shift
	for _, name := range differing(was, is) {
		flag := catalog.Flags(c.now.Name, c.now.Minor)[name]
		if flag.Field == "" && !flag.Deprecated && unset(c.now.Section(effective.Flags), name) {
			shifts = append(shifts, c.value("--"+name, source.Span{}, asJSON(was[name]), asJSON(is[name])))
		}
	}
	return shifts
}

func (c comparison) documents() []shift {
	var shifts []shift
	documents := c.now.Section(effective.Documents)
	for _, kind := range documents.Keys() {
		document := documents.Fields[kind]
		version := document.Get("apiVersion").String()
		was, is := catalog.Defaults(version, kind, c.old.Minor), catalog.Defaults(version, kind, c.now.Minor)
		for _, path := range differing(was, is) {
			if document.Sight != setting.Unseen && !document.Open && document.Get(strings.Split(path, ".")...) == nil {
				shifts = append(shifts, c.value(path, document.Place(), was[path], is[path]))
			}
		}
	}
	return shifts
}

func (c comparison) value(name string, place source.Span, was, is string) shift {
	return shift{name, fmt.Sprintf("The default of %s changes from %s to %s %s, and this %s does not set it. To keep the old value, set it.",
		name, was, is, c.when(), c.now.Name), place}
}

// gates gives one shift for all the gates that turn on, and one for those that turn off.
func (c comparison) gates(was, is map[string]any) []shift {
	turned := map[any][]string{}
	for _, name := range differing(was, is) {
		if unset(c.now.Section(effective.Gates), name) {
			turned[is[name]] = append(turned[is[name]], name)
		}
	}
	var shifts []shift
	for _, on := range []bool{true, false} {
		if state := map[bool]string{true: "on", false: "off"}[on]; turned[on] != nil {
			shifts = append(shifts, shift{setting: "gates " + state, message: fmt.Sprintf(
				"Feature gates that are not set turn %s %s: %s. To hold back one that is not locked, set it to %t.",
				state, c.when(), strings.Join(turned[on], ", "), !on)})
		}
	}
	return shifts
}

// when dates a change, as closely as the measured minors allow.
func (c comparison) when() string {
	first, last := c.old.Minor, c.now.Minor
	for first > catalog.Oldest() && !catalog.Measured(first) {
		first--
	}
	for last < catalog.Newest() && !catalog.Measured(last) {
		last++
	}
	if first+1 == last {
		return "in " + last.String()
	}
	return fmt.Sprintf("in one of %s to %s", first+1, last)
}

func asJSON(value any) string {
	// Defaults are JSON values to begin with.
	data, _ := json.Marshal(value)
	return string(data)
}
