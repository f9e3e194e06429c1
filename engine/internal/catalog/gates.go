package catalog

import "github.com/kubevet/kubevet/engine/internal/base/memo"

// Gate is a feature gate of one component on one minor.
type Gate struct {
	Name string
	// Stage is "alpha", "beta", "ga" or "deprecated".
	Stage string
	// A Locked gate may be set only to its Default.
	Default, Locked bool
	// Requires lists the gates that must be on while this one is.
	Requires []string
}

var gateViews memo.Map[view, map[string]Gate]

// Gates gives the gates that c knows on m, with AllAlpha and AllBeta where it takes them. Those of
// Kubeadm are the keys of its own featureGates field.
func Gates(c Component, m Minor) map[string]Gate {
	return decodeView(&gateViews, view{gateTable(c), m}, decodeGate)
}

// GateHistory gives the eras of one gate.
func GateHistory(c Component, name string) History[Gate] {
	return history(readTable(gateTable(c)), name, decodeGate)
}

// GateNames lists every gate that c has known on any minor, sorted.
func GateNames(c Component) []string { return keysOf(gateTable(c)) }

func gateTable(c Component) string {
	if c == Etcd {
		return etcdGates
	}
	return "gates/" + string(c)
}

func decodeGate(r row) Gate {
	return Gate{
		Name:     r.key,
		Stage:    r.text("stage"),
		Default:  r.has("on"),
		Locked:   r.has("locked"),
		Requires: r.list("requires"),
	}
}
