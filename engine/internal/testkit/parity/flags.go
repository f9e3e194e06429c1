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
	badValue  = "bad value"
	wrongType = "wrong type"
)

// mutation is another value for a setting: text for a flag, JSON data for a field.
type mutation[T any] struct {
	name  string
	value T
}

// flagTrials mutates every flag that the component has, and drops each one that base gives.
func flagTrials(base Trial, keep []string) ([]Trial, error) {
	flags := flagsOf(base.Component, base.Release)
	var trials []Trial
	for _, name := range slices.Sorted(maps.Keys(flags)) {
		flag := "--" + name
		if slices.Contains(keep, flag) {
			continue
		}
		var mutations []mutation[change]
		if slices.ContainsFunc(base.Args, func(arg string) bool { return flagName(arg) == name }) {
			mutations = append(mutations, mutation[change]{dropped, change{name: flag, replaces: true}})
			if flags[name].Type == "stringSlice" {
				// Unlike a new value, one more item breaks nothing that depends on the others.
				mutations = append(mutations, mutation[change]{"bad item", change{name: flag, arg: flag + "=" + bogus}})
			}
		}
		for _, m := range flagMutations(flags[name]) {
			mutations = append(mutations, mutation[change]{m.name, change{name: flag, replaces: true, arg: flag + "=" + m.value}})
		}
		for _, m := range mutations {
			trial, err := base.with(flag, m.name, m.value)
			if err != nil {
				return nil, err
			}
			trials = append(trials, trial)
		}
	}
	return trials, nil
}

func flagsOf(c catalog.Component, release catalog.Release) map[string]catalog.Flag {
	return catalog.Flags(c, catalog.Minor(release.Minor))
}

func flagMutations(flag catalog.Flag) []mutation[string] {
	switch strings.TrimRight(flag.Type, "0123456789") {
	case "bool":
		return []mutation[string]{{"flipped", strconv.FormatBool(flag.Default != "true")}, {wrongType, "yes"}}
	case "int", "uint", "float":
		return []mutation[string]{{"zero", "0"}, {"negative", "-2"}, {"huge", strconv.Itoa(huge)}, {wrongType, "1x"}}
	case "duration":
		return []mutation[string]{{"zero", "0s"}, {"negative", "-2s"}, {"huge", hugeDuration}, {wrongType, "30"}}
	case "mapStringString", "mapStringBool", "stringToString":
		return []mutation[string]{{"empty", ""}, {"bad key", bogus + "=1"}, {wrongType, bogus}}
	default:
		return []mutation[string]{{"empty", ""}, {badValue, bogus}}
	}
}

// gateTrials turns each feature gate away from its default.
func gateTrials(base Trial) ([]Trial, error) {
	gates := catalog.Gates(base.Component, catalog.Minor(base.Release.Minor))
	var trials []Trial
	for _, name := range slices.Sorted(maps.Keys(gates)) {
		trial, err := base.with(name, "flipped", change{name: name, arg: fmt.Sprintf("--feature-gates=%s=%t", name, !gates[name].Default)})
		if err != nil {
			return nil, err
		}
		trials = append(trials, trial)
	}
	return trials, nil
}

func flagName(arg string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(arg, "--"), "=")
	return name
}
