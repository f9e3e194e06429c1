package effective

import (
	"maps"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
)

// When flags began to count beside --config.
const (
	proxyLoggingSince  catalog.Minor = 28
	leaderElectorSince catalog.Minor = 22
)

// countsBesideFile reports whether a flag that has a field takes effect although --config is given.
func (j *joiner) countsBesideFile(flag catalog.Flag) bool {
	switch j.Name {
	case catalog.KubeProxy:
		return flag.Name == "hostname-override" || strings.HasPrefix(flag.Field, "logging.") && j.Minor >= proxyLoggingSince
	case catalog.Scheduler:
		return strings.HasPrefix(flag.Name, "leader-elect") && j.Minor >= leaderElectorSince
	default:
		return true
	}
}

// applyFlags gives each flag's value to its field.
func (j *joiner) applyFlags(config *setting.Setting, root *catalog.Type, hasFile bool) {
	known := catalog.Flags(j.Name, j.Minor)
	for _, name := range j.flags.Keys() {
		flag, given := known[name], j.flags.Fields[name]
		if flag.Field == "" {
			continue
		}
		path := strings.Split(flag.Field, ".")
		field := config.Get(path...)
		switch {
		case hasFile && !j.countsBesideFile(flag):
			j.noteIgnored(flag, given, field)
		case given.Name == "":
			// The flag may or may not be given, so the default may or may not hold.
			if field == nil {
				config.Put(path, &setting.Setting{})
			}
		case name == "feature-gates" && given.Kind == setting.Map:
			for _, gate := range given.Keys() {
				j.noteOverridden(flag, given.Fields[gate], field.Get(gate))
			}
			merged := *given
			merged.Fields = maps.Clone(given.Fields)
			config.Fields[flag.Field] = field.Merge(&merged)
		default:
			value := convert(name, given, typeAt(root, path))
			j.noteOverridden(flag, value, field)
			config.Put(path, value)
		}
	}
}

func typeAt(t *catalog.Type, path []string) *catalog.Type {
	for _, key := range path {
		if t != nil {
			t = t.Fields[key]
		}
	}
	return t
}

func (j *joiner) noteIgnored(flag catalog.Flag, given, field *setting.Setting) {
	if given.Generated || !given.Written() {
		return
	}
	fact := j.facts.Add("ignoredFlags", given.KeyOnly()).With("name", flag.Name).With("field", flag.Field).
		WithBool("same", given.Known() && field.Known() && given.Equal(field))
	if name := j.Name.Descriptor().ConfigFlag; j.flags.Get(name) != nil {
		fact.Relating(j.flags.Get(name).Place(), "--"+name+" is given here")
	}
}

func (j *joiner) noteOverridden(flag catalog.Flag, given, field *setting.Setting) {
	if !given.Known() || !field.Known() || !field.Written() || given.Equal(field) {
		return
	}
	if given.Generated {
		if slices.Contains(j.Launch.Stock, flag.Name) {
			j.facts.Add("supersededFields", field.KeyOnly()).With("name", flag.Name).With("field", field.Name).With("value", given.Value.String())
		}
		return
	}
	j.facts.Add("overriddenFields", given.Origin).With("name", flag.Name).With("field", field.Name).
		With("value", given.Text).With("lost", field.Text).Relating(field.Place(), "this value is not used")
}
