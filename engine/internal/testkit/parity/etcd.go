package parity

import (
	"maps"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/catalog"
)

// variableTrials mutates each of etcd's flags as a variable, and shadows those that base gives with their flags.
// It returns the unchanged configuration first, in which variables have taken the place of all flags.
func variableTrials(base Trial, keep []string) ([]Trial, error) {
	args := base.Args
	base.Args, base.Env = nil, map[string]string{}
	for _, arg := range args {
		_, base.Env[catalog.Etcd.Variable(flagName(arg))], _ = strings.Cut(arg, "=")
	}
	trials, flags := []Trial{base}, flagsOf(base.Component, base.Release)
	for _, name := range slices.Sorted(maps.Keys(flags)) {
		if slices.Contains(keep, "--"+name) {
			continue
		}
		variable := catalog.Etcd.Variable(name)
		var mutations []mutation[change]
		if value, given := base.Env[variable]; given {
			mutations = append(mutations, mutation[change]{"shadowed", change{name: variable, arg: "--" + name + "=" + value}})
		}
		for _, m := range flagMutations(flags[name]) {
			mutations = append(mutations, mutation[change]{m.name, change{name: variable, variable: variable + "=" + m.value}})
		}
		for _, m := range mutations {
			trial, err := base.with(variable, m.name, m.value)
			if err != nil {
				return nil, err
			}
			trials = append(trials, trial)
		}
	}
	return trials, nil
}

// typeOfEtcdFile puts together the keys that start with a prefix. Those that etcd exposes by accident have no type, and are left out.
func typeOfEtcdFile(keys map[string]catalog.EtcdKey, prefix string) *catalog.Type {
	t := &catalog.Type{Kind: catalog.Object, Fields: map[string]*catalog.Type{}}
	for path, key := range keys {
		name, below := strings.CutPrefix(path, prefix)
		switch {
		case !below || strings.ContainsAny(name, ".[") || key.Kind == catalog.Any:
		case key.Kind == catalog.Object:
			t.Fields[name] = typeOfEtcdFile(keys, path+".")
		default:
			t.Fields[name] = &catalog.Type{Kind: key.Kind, Elem: &catalog.Type{Kind: keys[path+"[]"].Kind}}
		}
	}
	return t
}
