package catalog

import "github.com/kubevet/kubevet/engine/internal/base/memo"

// Flag is a command-line flag of one component on one minor.
type Flag struct {
	Name, Shorthand string
	// Type is pflag's name for the type: bool, int32, duration, stringSlice, mapStringBool...
	Type string
	// Default is the value as pflag prints it, so a list is "[a,b]". It is empty if it depends on
	// the host. For the kubelet it holds without --config; Defaults gives those that hold with it.
	Default string
	// Bare is the value that the flag takes when given without one, and empty if it needs one.
	Bare string
	// Allowed lists the values, if the binary is known to refuse all others but the empty one.
	Allowed            []string
	Deprecated, Hidden bool
	// Unmixed says that kubeadm refuses the flag beside --config.
	Unmixed bool
	// Field is the dotted path of the config file's field that holds the same setting.
	Field string
	// Replacement is the flag that takes over from a deprecated one, and Gate the feature gate that does.
	Replacement, Gate string
}

var flagViews memo.Map[view, map[string]Flag]

// Flags gives the flags that c takes on m, hidden ones too, by name without dashes.
// For etcd, m is one of its own minors, here and for gates.
func Flags(c Component, m Minor) map[string]Flag {
	return decodeView(&flagViews, view{flagTable(c), m}, decodeFlag)
}

// FlagHistory gives the eras of one flag.
func FlagHistory(c Component, name string) History[Flag] {
	return history(readTable(flagTable(c)), name, decodeFlag)
}

// FlagNames lists every flag that c has had on any minor, sorted.
func FlagNames(c Component) []string { return keysOf(flagTable(c)) }

func flagTable(c Component) string {
	if c == Etcd {
		return etcdFlags
	}
	return "flags/" + string(c)
}

func decodeFlag(r row) Flag {
	return Flag{
		Name:        r.key,
		Shorthand:   r.text("shorthand"),
		Type:        r.text("type"),
		Default:     r.text("default"),
		Bare:        r.text("bare"),
		Allowed:     r.list("allowed"),
		Deprecated:  r.has("deprecated"),
		Hidden:      r.has("hidden"),
		Field:       r.text("field"),
		Replacement: r.text("replacement"),
		Gate:        r.text("gate"),
	}
}
