package measure

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/inspect"
	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/tables"
)

var (
	gateUnknown = regexp.MustCompile(`unrecognized feature gate: (\w+)|gate (\w+) to \w+, feature is PreAlpha`)
	gateLocked  = regexp.MustCompile(`gate (\w+) to \w+, feature is locked`)
)

func (r *runner) setGates(component string, gates map[string]bool) string {
	var settings []string
	for name, on := range gates {
		settings = append(settings, name+"="+strconv.FormatBool(on))
	}
	return r.validate(component, "", "--feature-gates="+strings.Join(settings, ",")).Stderr
}

func gatesNamed(refusal *regexp.Regexp, log string) []string {
	var names []string
	for _, match := range refusal.FindAllStringSubmatch(log, -1) {
		names = append(names, strings.Join(match[1:], ""))
	}
	return names
}

// markOwnLocks finds the gates that a component locks with code of its own, though its registry does
// not: the kubelet of 1.24 does so with DynamicKubeletConfig.
func (m *measurement) markOwnLocks(component string, gates []inspect.Gate) {
	flipped := map[string]bool{}
	for _, gate := range gates {
		if !gate.Locked {
			flipped[gate.Name] = !gate.Default
		}
	}
	refused := gatesNamed(gateLocked, m.setGates(component, flipped))
	for i, gate := range gates {
		gates[i].Locked = gate.Locked || slices.Contains(refused, gate.Name)
	}
}

func (m *measurement) addGates(component string, gates []inspect.Gate) {
	for _, gate := range gates {
		m.set("gates/"+component, gate.Name, string(tables.Attributes("").
			With("stage", gate.Stage).
			Mark("on", gate.Default).
			Mark("locked", gate.Locked).
			WithList("requires", gate.Requires)))
	}
}

// usableKubeadmGates goes by what kubeadm does with each value of a gate. It has code of its own for
// gates, which does not always follow what they declare.
func (m *measurement) usableKubeadmGates(declared []inspect.Gate) []inspect.Gate {
	var apiVersion string
	kinds := m.facts.Table("kinds")
	for _, key := range slices.Sorted(maps.Keys(kinds)) {
		if version, ok := strings.CutPrefix(key, clusterKind+" "); ok && kinds[key] == "" {
			apiVersion = version
		}
	}
	takes := func(gate string, on bool) bool {
		return !m.readDocument(inspect.Kubeadm, apiVersion, clusterKind, fmt.Sprintf("featureGates: {%s: %t}", gate, on)).Failed
	}
	var usable []inspect.Gate
	for _, gate := range declared {
		if takes(gate.Name, gate.Default) {
			gate.Locked = gate.Locked && !takes(gate.Name, !gate.Default)
			usable = append(usable, gate)
		}
	}
	return usable
}
