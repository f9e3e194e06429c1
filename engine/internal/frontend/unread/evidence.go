package unread

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/rules/suggest"
)

// evidence is how surely a list is a component's.
type evidence uint8

const (
	// doubtful is a list that may well be another program's.
	doubtful evidence = iota
	// evident is one that is about the component, but may not be passed to it as it stands.
	evident
	// checkable is one whose names must be the component's.
	checkable
)

// evidence weighs a list's place, and outside a known form how many of its names the component has.
// If the list is not the key's whole value, only dashes show that it is no argument of some function.
func (l list) evidence(key string, p place, whole bool) evidence {
	dashed := l.holds == flags && l.spelling == nil
	switch {
	case len(l.names) == 0:
		return doubtful
	case p.form != nil && (whole || dashed):
		return checkable
	case p.byAlias && p.component != catalog.APIServer && p.component != catalog.ControllerManager && (!p.ofCluster || p.component != catalog.Scheduler):
		// Too many programs have a proxy or a scheduler, with flags of the same names.
		return doubtful
	}
	meant := l.meant(p.component)
	switch {
	case p.byAlias && len(meant) == len(l.names) && (p.ofCluster || slices.ContainsFunc(meant, func(name string) bool { return l.tellsApart(name, p.component) })):
		return checkable
	case p.byAlias:
		return doubtful
	case 2*len(meant) >= len(l.names), whole && (l.holds == gates || l.isPassedOn(key)):
		return checkable
	case dashed:
		return evident
	}
	return doubtful
}

// isPassedOn reports whether a list is plainly one of further flags, as opposed to a schema for one, or to the options of k3s that carry them.
func (l list) isPassedOn(key string) bool {
	return slices.Contains(suggest.Words(key), "extra") &&
		slices.ContainsFunc(l.names, func(name string) bool { return strings.Contains(name, "-") }) &&
		!slices.ContainsFunc(l.names, func(name string) bool { return strings.HasSuffix(name, "-arg") })
}

// meant returns the component's names, on any minor, that those of the list are or misspell.
func (l list) meant(component catalog.Component) (meant []string) {
	if !signs.IsKubernetes(component) {
		return nil
	}
	own := l.namesOf(component)
	for _, name := range l.names {
		if nearest := suggest.Resembles(name, own...); nearest != "" {
			meant = append(meant, nearest)
		}
	}
	return meant
}

func (l list) namesOf(component catalog.Component) []string {
	switch {
	case l.holds == flags:
		return catalog.FlagNames(component)
	case component.Descriptor().MeasuredGates:
		return catalog.GateNames(component)
	}
	return nil
}

// tellsApart reports whether a name is not among those that any program gets from the libraries of Kubernetes.
func (l list) tellsApart(name string, component catalog.Component) bool {
	if l.holds == gates {
		return !slices.Contains([]string{"AllAlpha", "AllBeta", "ContextualLogging", "LoggingAlphaOptions", "LoggingBetaOptions"}, name)
	}
	if name == "feature-gates" {
		return slices.ContainsFunc(l.args, func(arg model.Arg) bool {
			value, isGates := strings.CutPrefix(arg.String(), "--feature-gates=")
			gate, _, _ := strings.Cut(value, "=")
			return isGates && len(catalog.GateHistory(component, gate)) > 0 && list{holds: gates}.tellsApart(gate, component)
		})
	}
	return !slices.ContainsFunc(catalog.WithRole(catalog.NodeDaemon, catalog.ControlPlaneDaemon), func(other catalog.Component) bool {
		return other != component && other.HasKubernetesVersion() && len(catalog.FlagHistory(other, name)) > 0
	})
}
