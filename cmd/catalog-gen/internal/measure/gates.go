package measure

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/inspect"
	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/tables"
)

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
