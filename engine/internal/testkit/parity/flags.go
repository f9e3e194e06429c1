package parity

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/catalog"
)

const (
	// bogus is no member of any enumeration, and no valid name, address or number either.
	bogus = "Bogus!"
	// huge is beyond every port, percentage and bit number, yet safe as the size of a buffer.
	huge         = 100000
	hugeDuration = "100000h"

	dropped   = "dropped"
	wrongType = "wrong type"
)

// change is one mutation of a value: text for a flag, JSON data for a field.
type change[T any] struct {
	name  string
	value T
}

// flagTrials mutates every flag that the component has, and drops each one that base gives.
func flagTrials(base Trial) []Trial {
	flags := catalog.Flags(base.Component, base.Minor)
	var trials []Trial
	for _, name := range slices.Sorted(maps.Keys(flags)) {
		others := slices.DeleteFunc(slices.Clone(base.Args), func(arg string) bool { return flagName(arg) == name })
		if len(others) < len(base.Args) {
			trials = append(trials, base.withArgs("--"+name, dropped, others))
		}
		if len(others) < len(base.Args) && flags[name].Type == "stringSlice" {
			// Unlike a new value, one more item breaks nothing that depends on the others.
			trials = append(trials, base.withArgs("--"+name, "bad item", slices.Concat(base.Args, []string{"--" + name + "=" + bogus})))
		}
		for _, c := range flagChanges(flags[name]) {
			trials = append(trials, base.withArgs("--"+name, c.name, slices.Concat(others, []string{"--" + name + "=" + c.value})))
		}
	}
	return trials
}

func flagChanges(flag catalog.Flag) []change[string] {
	switch strings.TrimRight(flag.Type, "0123456789") {
	case "bool":
		return []change[string]{{"flipped", strconv.FormatBool(flag.Default != "true")}, {wrongType, "yes"}}
	case "int", "uint", "float":
		return []change[string]{{"zero", "0"}, {"negative", "-2"}, {"huge", strconv.Itoa(huge)}, {wrongType, "1x"}}
	case "duration":
		return []change[string]{{"zero", "0s"}, {"negative", "-2s"}, {"huge", hugeDuration}, {wrongType, "30"}}
	case "mapStringString", "mapStringBool", "stringToString":
		return []change[string]{{"empty", ""}, {"bad key", bogus + "=1"}, {wrongType, bogus}}
	default:
		return []change[string]{{"empty", ""}, {"bad value", bogus}}
	}
}

// gateTrials turns each feature gate away from its default.
func gateTrials(base Trial) []Trial {
	gates := catalog.Gates(base.Component, base.Minor)
	var trials []Trial
	for _, name := range slices.Sorted(maps.Keys(gates)) {
		arg := fmt.Sprintf("--feature-gates=%s=%t", name, !gates[name].Default)
		trials = append(trials, base.withArgs(name, "flipped", slices.Concat(base.Args, []string{arg})))
	}
	return trials
}

func flagName(arg string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(arg, "--"), "=")
	return name
}
