package effective

import (
	"maps"
	"slices"
	"strconv"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
)

// joinGates finds the gates that count, and checks each against the catalog.
func (j *joiner) joinGates() {
	gates := setting.NewObject()
	j.Root.Fields[Gates] = gates
	if !j.Name.Descriptor().MeasuredGates {
		return
	}
	given, certainty := j.givenGates()
	gates.Certainty = certainty
	if given != nil && (given.Open || given.Kind != setting.Map) {
		gates.Certainty = setting.Uncertain
	}
	known := catalog.Gates(j.Name, j.OwnMinor())
	if emulated := j.flags.Get("emulated-version").Elements(); len(emulated) > 0 {
		gates.Certainty, known = setting.Uncertain, j.emulatedGates(emulated[len(emulated)-1])
	} else {
		j.defaults.gates = gateDefaults(j.Name, j.OwnMinor())
	}
	for _, name := range given.Keys() {
		value := *given.Fields[name]
		value.Name = name
		gate, exists := known[name]
		if !exists {
			j.noteAbsentGate(&value)
			continue
		}
		gates.Fields[name] = &value
		j.noteGate(gate, &value)
	}
	applyStage(gates, known, "AllAlpha", "alpha")
	applyStage(gates, known, "AllBeta", "beta")
	if len(gates.Fields) > 0 {
		j.noteDependencies(gates, known)
	}
}

// emulatedGates gives this minor's gates with the stage, default and lock that they had on an emulated one.
// A gate that it lacked, or any if the version is not known, is left with its name alone.
func (j *joiner) emulatedGates(version *setting.Setting) map[string]catalog.Gate {
	then := catalog.Gates(j.Name, catalog.MinorIn(version.Text))
	gates := map[string]catalog.Gate{}
	for name := range catalog.Gates(j.Name, j.Minor) {
		gate := then[name]
		gate.Name = name
		gates[name] = gate
	}
	return gates
}

// givenGates returns the map of gates that the component acts on, and how sure it is that it sets no others.
func (j *joiner) givenGates() (*setting.Setting, setting.Certainty) {
	switch j.Name {
	case catalog.Kubeadm:
		cluster := j.Root.Get(Documents, "ClusterConfiguration")
		if cluster == nil || cluster.Open {
			return cluster.Get("featureGates"), setting.Uncertain
		}
		return cluster.Get("featureGates"), cluster.Certainty
	case catalog.Kubelet, catalog.KubeProxy:
		config := j.Section(Config)
		if config.Open && config.Get("featureGates") == nil {
			return nil, setting.Uncertain
		}
		return config.Get("featureGates"), config.Certainty
	default:
		// Gates are rarely set, so even a part of a command line makes their defaults likely.
		return j.flags.Get("feature-gates"), min(j.flags.Certainty, setting.Probable)
	}
}

func (j *joiner) noteAbsentGate(value *setting.Setting) {
	history := catalog.GateHistory(j.Name, value.Name)
	absence := setting.AbsenceOf(history, j.OwnMinor())
	if absence.Cause == setting.Removed {
		last := history[len(history)-1].Fact
		j.facts.Add("removedGates", value.KeyOnly()).With("name", value.Name).Because(absence).
			With("stage", last.Stage).WithBool("wasDefault", value.Text == strconv.FormatBool(last.Default))
		return
	}
	var owners []string
	for _, other := range []catalog.Component{catalog.Kubeadm, catalog.APIServer, catalog.Kubelet} {
		if _, ok := catalog.GateHistory(other, value.Name).At(j.Minor); ok {
			owners = append(owners, string(other))
		}
	}
	j.facts.Add("unknownGates", value.KeyOnly()).With("name", value.Name).Because(absence).
		Suggesting(value.Name, maps.Keys(catalog.Gates(j.Name, j.OwnMinor()))).WithList("owners", owners)
}

func (j *joiner) noteGate(gate catalog.Gate, value *setting.Setting) {
	fact := func(kind string, origin setting.Origin) setting.Fact {
		origin.Name = value.Name
		removal, _, _ := catalog.GateHistory(j.Name, gate.Name).Removed(j.Name.Minors().To)
		return j.facts.Add(kind, origin).With("name", gate.Name).With("stage", gate.Stage).
			WithBool("default", gate.Default).WithMinor("removal", removal)
	}
	refused := false
	for _, use := range append(slices.Clip(value.Overrode), value) {
		if gate.Locked && use.Kind == setting.Bool && use.Text != strconv.FormatBool(gate.Default) {
			refused = true
			fact("lockedGates", use.Origin).WithBool("overridden", use != value).WithMinor("since", lockedSince(j.Name, gate.Name, j.OwnMinor()))
		}
	}
	if refused {
		value.Kind = setting.Unknown
	} else if (gate.Stage == "ga" || gate.Stage == "deprecated") && !value.Generated {
		fact("deprecatedGates", value.Origin).WithBool("same", value.Text == strconv.FormatBool(gate.Default))
	}
}

func lockedSince(component catalog.Component, name string, minor catalog.Minor) catalog.Minor {
	for _, era := range slices.Backward(catalog.GateHistory(component, name)) {
		if era.From > minor {
			continue
		}
		if !era.Fact.Locked {
			break
		}
		minor = era.From
	}
	return minor
}

// applyStage gives the value of AllAlpha or AllBeta to the gates of that stage that have none.
func applyStage(gates *setting.Setting, known map[string]catalog.Gate, all, stage string) {
	value := gates.Fields[all]
	if value == nil {
		return
	}
	for name, gate := range known {
		if gate.Stage == stage && !gate.Locked && gates.Fields[name] == nil {
			gates.Fields[name] = value
		}
	}
}

// noteDependencies records each gate that is on while one that it needs is off.
func (j *joiner) noteDependencies(gates *setting.Setting, known map[string]catalog.Gate) {
	is := func(name string, want bool) bool {
		if value := gates.Fields[name]; value != nil {
			return value.Kind == setting.Bool && value.Text == strconv.FormatBool(want)
		}
		gate, exists := known[name]
		return exists && gate.Default == want
	}
	for _, name := range slices.Sorted(maps.Keys(known)) {
		for _, needed := range known[name].Requires {
			if !is(name, true) || !is(needed, false) {
				continue
			}
			for _, written := range []string{name, needed} {
				if value := gates.Fields[written]; value != nil {
					j.facts.Add("gateDependencies", value.Origin).With("name", name).With("needs", needed)
					break
				}
			}
		}
	}
}
