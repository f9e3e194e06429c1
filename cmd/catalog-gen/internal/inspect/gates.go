package inspect

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/goproc"
)

// Gate is a feature gate on the binary's own version.
type Gate struct {
	Name, Stage     string
	Default, Locked bool
	Requires        []string
}

// watchGates notes the registry whose gates the help of --feature-gates lists, and reads it later.
func watchGates(p *goproc.Process, component string) func(minor int) []Gate {
	if component == Kubeadm {
		list := watchArg(p, "kubeadm/app/features.KnownFeatures", 0, "*features.FeatureList")
		return func(int) []Gate { return kubeadmGates(list()) }
	}
	pkg := "featuregate"
	if len(p.Funcs("/featuregate.(*featureGate).KnownFeatures")) == 0 {
		pkg = "feature" // its name before 1.15
	}
	registry := watchArg(p, "/"+pkg+".(*featureGate).KnownFeatures", 0, "*"+pkg+".featureGate")
	return func(minor int) []Gate { return componentGates(registry(), minor) }
}

func kubeadmGates(list goproc.Value) []Gate {
	var gates []Gate
	for _, entry := range list.Entries() {
		gates = append(gates, readGate(entry.Key.Text(), entry.Value.Field("FeatureSpec")))
	}
	return gates
}

func componentGates(registry goproc.Value, minor int) []Gate {
	requires := map[string][]string{}
	if dependencies, ok := registry.Lookup("dependencies"); ok {
		for _, entry := range mapIn(dependencies) {
			for _, gate := range entry.Value.Items() {
				requires[entry.Key.Text()] = append(requires[entry.Key.Text()], gate.Text())
			}
		}
	}
	var gates []Gate
	for _, entry := range mapIn(registry.Field("known")) {
		if spec, ok := specAt(entry.Value, minor); ok {
			gate := readGate(entry.Key.Text(), spec)
			gate.Requires = slices.Sorted(slices.Values(requires[gate.Name]))
			gates = append(gates, gate)
		}
	}
	return gates
}

// mapIn gives the entries of the map that v holds, which is atomic in all but the oldest releases.
func mapIn(v goproc.Value) []goproc.Entry {
	if v.Type.Kind == reflect.Pointer {
		v = v.Elem()
	}
	if v.Type.Kind == reflect.Struct {
		held, ok := v.Load()
		if !ok {
			return nil
		}
		v = held
	}
	return v.Entries()
}

// specAt picks the spec in force. From 1.31 a gate has one for each version that can be emulated;
// by default a binary emulates itself and stays compatible with the minor before.
func specAt(specs goproc.Value, minor int) (goproc.Value, bool) {
	if specs.Type.Kind != reflect.Slice {
		return specs, true
	}
	for _, spec := range slices.Backward(specs.Items()) {
		if minorIn(spec, "Version") <= minor && minorIn(spec, "MinCompatibilityVersion") < minor {
			return spec, true
		}
	}
	return specs, false
}

// minorIn reads a *version.Version field. It gives 0 if there is none.
func minorIn(spec goproc.Value, field string) int {
	version, ok := spec.Lookup(field)
	if !ok || version.IsNil() {
		return 0
	}
	if parts := version.Elem().Field("components").Items(); len(parts) > 1 {
		return int(parts[1].Uint())
	}
	return 0
}

func readGate(name string, spec goproc.Value) Gate {
	lock, lockable := spec.Lookup("LockToDefault")
	return Gate{
		Name:    name,
		Stage:   cmp.Or(strings.ToLower(spec.Field("PreRelease").Text()), "ga"),
		Default: spec.Field("Default").Bool(),
		Locked:  lockable && lock.Bool(),
	}
}
