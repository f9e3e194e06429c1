package effective

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/cmdline"
	"github.com/kubevet/kubevet/engine/internal/join/schema"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
)

// GatesField is the field that holds feature gates, and the start of their names among [Component.Values].
const GatesField = "featureGates"

// Value is a scalar that a component is given. It is the same wherever and
// however it is written: the name is that of its field, if it has one.
type Value struct{ Name, Text string }

// Values returns all that the component is given, each mapped to whether it
// would have that value anyway.
func (c *Component) Values() map[Value]bool {
	values := valueSet{}
	config := c.Section(Config)
	known := c.KnownFlags()
	for name, given := range c.Section(Flags).Fields {
		flag, exists := known[name]
		if name != "feature-gates" && !c.GivesField(name) {
			values.add("--"+name, given, exists && given.Known() && given.Equal(cmdline.Default(flag)))
		}
	}
	for name, gate := range c.Section(Gates).Fields {
		values.add(GatesField+"."+name, gate, gate.Text == fmt.Sprint(catalog.Gates(c.Name, c.OwnMinor())[name].Default))
	}
	if config != nil && config.Certainty != setting.Uncertain {
		values.addFields("", config, c.defaults.config)
	} else {
		values.addFields("", config, nil)
	}
	for _, section := range []string{Documents, Kubeconfigs} {
		for _, document := range c.Section(section).Members() {
			values.addFields("", document, nil)
		}
	}
	return values
}

// GivesField reports whether a flag is given, and its field has its value from it.
func (c *Component) GivesField(flag string) bool {
	given, path := c.Root.Get(Flags, flag), catalog.Flags(c.Name, c.OwnMinor())[flag].Field
	field := c.Section(Config).Get(strings.Split(path, ".")...)
	return given != nil && field.Known() && len(field.Words) > 0 && field.Key.Span() == given.Key.Span()
}

type valueSet map[Value]bool

// notValues are fields that say how to read the others, or that count as gates or as flags.
var notValues = []string{"apiVersion", "kind", GatesField, "extraArgs", "kubeletExtraArgs"}

func (v valueSet) addFields(prefix string, object *setting.Setting, defaults map[string]any) {
	for key, field := range object.Members() {
		inner, _ := defaults[key].(map[string]any)
		switch {
		case slices.Contains(notValues, key):
		case field.Kind == setting.Object:
			v.addFields(prefix+key+".", field, inner)
		default:
			// An empty field of an object is as good as none, unless it has a default.
			unset := defaults[key] == nil && field.Kind == setting.String && field.Text == ""
			v.add(prefix+key, field, unset || field.Known() && fmt.Sprint(field.Plain()) == fmt.Sprint(defaults[key]))
		}
	}
}

func (v valueSet) add(name string, s *setting.Setting, isDefault bool) {
	if s.Parent != nil && !strings.HasPrefix(name, GatesField) {
		// The fields of an embedded document are named from its own root.
		name = ValueName(s.Name)
	}
	switch {
	case s.Kind == setting.Unknown && (s.Generated || !s.Written()):
	case s.Kind == setting.Object:
		v.addFields(name+".", s, nil)
	case len(s.Fields)+len(s.Items) == 0:
		v[Value{name, s.Text}] = isDefault
	default:
		for key, field := range s.Fields {
			v.add(name+"."+key, field, isDefault)
		}
		for _, item := range s.Items {
			v.add(name, item, isDefault)
		}
	}
}

// ValueName returns the name among [Component.Values] of a field's path: it has no indexes.
func ValueName(path string) string {
	name, rest, indexed := strings.Cut(path, "[")
	for indexed {
		var part string
		_, rest, _ = strings.Cut(rest, "]")
		part, rest, indexed = strings.Cut(rest, "[")
		name += part
	}
	return name
}

// AsField returns a flag's value in the shape of a field of the configuration.
// A flag that the minor has lost is read as the last minor that had it did.
func (c *Component) AsField(flag string, path []string) *setting.Setting {
	minor := c.Minor
	if removed, _, ok := catalog.FlagHistory(c.Name, flag).Removed(minor); ok {
		minor = removed - 1
	}
	given := cmdline.Parse(c.Name, minor, c.Launch.Args, setting.NewFacts()).Flags.Get(flag)
	name := c.Name.ConfigKind()
	kind, ok := catalog.KindAt(schema.Current(name, c.Minor), name, c.Minor)
	if given == nil || !ok {
		return nil
	}
	return convert(flag, given, typeAt(kind.Root, path))
}

// Defaults returns the values that the component takes for what it is not
// given, by section, as the rule input lays them out. They must not be changed.
func (c *Component) Defaults() map[string]map[string]any {
	return map[string]map[string]any{Flags: c.defaults.flags, Config: c.defaults.config, Gates: c.defaults.gates.all}
}
