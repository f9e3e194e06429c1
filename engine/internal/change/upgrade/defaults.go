package upgrade

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/effective"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
	"github.com/kubevet/kubevet/engine/internal/judge"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/pipeline"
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
func changedDefaults(before map[launch]past, after []pipeline.Subject) []judge.Finding {
	var findings []judge.Finding
	index := map[string]int{}
	pairs := pair(before, after)
	for _, c := range pairs {
		for _, s := range c.shifts() {
			if i, seen := index[s.message]; seen {
				findings[i].Related = append(findings[i].Related, source.Note{Span: s.place, Message: "also for this " + string(c.now.Name)})
				findings[i].Launches = append(findings[i].Launches, c.now.ID)
			} else {
				index[s.message], findings = len(findings), append(findings, c.finding(s))
			}
		}
	}
	return slices.Concat(findings, turnedGates(pairs, true), turnedGates(pairs, false))
}

// launch is a component at its place. Unlike a [model.LaunchID], it differs between two minors
// on which the component comes from different text, so those are not compared.
type launch struct {
	name   catalog.Component
	anchor source.Span
}

// past is the little that is kept of a component from the minor before.
type past struct {
	minor    catalog.Minor
	defaults map[string]map[string]any
}

func remember(subjects []pipeline.Subject) map[launch]past {
	known := map[launch]past{}
	for _, subject := range subjects {
		c := subject.Component
		known[launch{c.Name, c.Launch.Anchor}] = past{c.Minor, c.Defaults()}
	}
	return known
}

// comparison is one component on two minors.
type comparison struct {
	// inDocument says that the settings are those of a file that the component names.
	inDocument bool
	old        past
	now        *effective.Component
}

// pair puts first the components whose command lines are in the tree, as they make the better place for a finding.
func pair(before map[launch]past, after []pipeline.Subject) []comparison {
	var launched, others []comparison
	for _, subject := range after {
		c := subject.Component
		switch old, known := before[launch{c.Name, c.Launch.Anchor}]; {
		// etcd's defaults change with its own releases, and its launchers set most of those that do.
		case !known || c.Name == catalog.Etcd || old.minor == c.Minor || c.Launch.Dormant || c.Launch.Anchor.IsZero():
		case c.Launch.Launcher == model.Unlaunched:
			others = append(others, comparison{old: old, now: c})
		default:
			launched = append(launched, comparison{old: old, now: c})
		}
	}
	return append(launched, others...)
}

func (c comparison) shifts() []shift {
	was, is := c.old.defaults, c.now.Defaults()
	config := c.now.Section(effective.Config)
	return slices.Concat(
		c.fields("", config, config, was[effective.Config], is[effective.Config]),
		c.flags(was[effective.Flags], is[effective.Flags]),
		c.documents(),
	)
}

func (c comparison) finding(s shift) judge.Finding {
	return judge.Finding{
		Rule: ChangedDefault, Severity: rules.Note, Message: s.message, Span: s.place,
		Component: c.now.Name, Launches: []model.LaunchID{c.now.ID}, Settings: []string{s.setting}, Minors: []catalog.Minor{c.now.Minor},
	}
}

// differing lists the keys that both minors have, with different values. One that changes its type only changes its spelling.
func differing[T any](was, is map[string]T) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(is)), func(key string) bool {
		old, existed := was[key]
		return !existed || reflect.DeepEqual(old, is[key]) || reflect.TypeOf(old) != reflect.TypeOf(is[key])
	})
}

// unset reports whether the tree shows that nothing gives a key below a setting.
func unset(parent *setting.Setting, key string) bool {
	return parent == nil || parent.Get(key) == nil && !parent.Open && parent.Certainty != setting.Uncertain && parent.Kind != setting.Unknown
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
			shifts = append(shifts, c.value(prefix+key, root.Place(), asJSON(was[key]), asJSON(is[key]))...)
		}
	}
	return shifts
}

// flags leaves out those that count as fields, and those that are not to be set any more.
func (c comparison) flags(was, is map[string]any) []shift {
	var shifts []shift
	for _, name := range differing(was, is) {
		flag := catalog.Flags(c.now.Name, c.now.OwnMinor())[name]
		if flag.Field == "" && !flag.Deprecated && unset(c.now.Section(effective.Flags), name) {
			shifts = append(shifts, c.value("--"+name, source.Span{}, asJSON(was[name]), asJSON(is[name]))...)
		}
	}
	return shifts
}

func (c comparison) documents() []shift {
	c.inDocument = true
	var shifts []shift
	documents := c.now.Section(effective.Documents)
	for _, kind := range documents.Keys() {
		document := documents.Fields[kind]
		version := document.Get("apiVersion").String()
		was, is := catalog.Defaults(version, kind, c.old.minor), catalog.Defaults(version, kind, c.now.Minor)
		for _, path := range differing(was, is) {
			if document.Certainty != setting.Uncertain && !document.Open && document.Get(strings.Split(path, ".")...) == nil {
				shifts = append(shifts, c.value(path, document.Place(), was[path], is[path])...)
			}
		}
	}
	return shifts
}

// maxValue is the length of the longest default that is written out.
const maxValue = 120

// value describes a change between two values in JSON. Of long ones, such as the
// scheduler's profile, it gives only the names that come or go.
func (c comparison) value(name string, place source.Span, was, is string) []shift {
	change := fmt.Sprintf("changes from %s to %s", was, is)
	if max(len(was), len(is)) > maxValue {
		var parts []string
		if gained := namesOnlyIn(is, was); gained != "" {
			parts = append(parts, "gains "+gained)
		}
		if lost := namesOnlyIn(was, is); lost != "" {
			parts = append(parts, "loses "+lost)
		}
		if change = strings.Join(parts, " and "); change == "" {
			return nil
		}
	}
	advice := "To keep the old value, set it."
	if !c.inDocument && c.now.Launch.Traits.FixedKeys {
		key := c.now.KeyFor(name)
		if name = cmp.Or(key, name); key == "" {
			advice = fmt.Sprintf("%s has no key for it.", c.now.Launch.Launcher)
		}
	}
	message := fmt.Sprintf("The default of %s %s in %s, and this %s does not set it. %s", name, change, c.now.Minor, c.now.Name, advice)
	return []shift{{name, message, place.Or(c.now.Launch.Anchor)}}
}

// namesOnlyIn lists the capitalised strings that one JSON text has and another lacks.
func namesOnlyIn(text, other string) string {
	var names []string
	for word := range strings.SplitSeq(text, `"`) {
		if word != "" && unicode.IsUpper(rune(word[0])) && !strings.Contains(other, `"`+word+`"`) && !slices.Contains(names, word) {
			names = append(names, word)
		}
	}
	return strings.Join(names, ", ")
}

// turnedGates gives one finding for all the gates that turn on, or off, in any
// component. The components share their gates, and dozens turn in each minor.
func turnedGates(pairs []comparison, on bool) []judge.Finding {
	var first *comparison
	var launches []model.LaunchID
	turned := map[string]bool{}
	for i, c := range pairs {
		is := c.now.Defaults()[effective.Gates]
		for _, name := range differing(c.old.defaults[effective.Gates], is) {
			if is[name] == on && unset(c.now.Section(effective.Gates), name) {
				first, turned[name] = cmp.Or(first, &pairs[i]), true
				if len(launches) == 0 || launches[len(launches)-1] != c.now.ID {
					launches = append(launches, c.now.ID)
				}
			}
		}
	}
	if first == nil {
		return nil
	}
	state := map[bool]string{true: "on", false: "off"}[on]
	message := fmt.Sprintf("Feature gates that are not set turn %s in %s: %s. To hold back one that is not locked, set it to %t.",
		state, first.now.Minor, strings.Join(slices.Sorted(maps.Keys(turned)), ", "), !on)
	finding := first.finding(shift{"gates " + state, message, first.now.Launch.Anchor})
	finding.Launches = launches
	return []judge.Finding{finding}
}

func asJSON(value any) string {
	// Defaults are JSON values to begin with.
	data, _ := json.Marshal(value)
	return string(data)
}
