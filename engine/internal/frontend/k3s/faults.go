package k3s

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/rules/suggest"
)

// This file remarks on the options that a release does not take. The rules in policies/k3s judge the remarks.

// optionFaults remarks on each key and option that the node's role does not have on a minor.
func (s *settings) optionFaults(minor catalog.Minor) (remarks []model.Remark) {
	for _, u := range s.uses {
		remark := model.Remark{Kind: "skippedOptions", Span: u.key.Span(), Name: u.name, Value: u.key.String()}
		sure := true
		switch o := u.option; {
		case o == nil:
			remark.Cause, remark.Suggestion = s.explain(u, minor)
			if remark.Cause == "misspelt" && u.inFile && s.values[remark.Suggestion] != nil {
				remark.Cause = "misspelt-twin"
			}
			sure = remark.Suggestion != "" || minor <= optionsKnownUntil
		case o.minors.Last != 0 && int(minor) > o.minors.Last:
			remark.Cause = "removed"
		case int(minor) < o.minors.First:
			remark.Cause, sure = "future", false
		case o.role != anyRole && s.role != anyRole && o.role != s.role:
			remark.Cause = string(o.role) + "-only"
		default:
			continue
		}
		// Rancher keeps one set of keys for both products.
		if s.provider == rancher && remark.Cause == "product" || u.foreign && (!strings.HasPrefix(remark.Cause, "misspelt") || !isArgList(remark.Suggestion)) {
			continue
		}
		if s.refuses(u, minor) && sure {
			remark.Kind = "refusedOptions"
		} else if !u.inFile || s.product == k3s && s.role == agent && s.provider != rancher {
			remark.Kind = "doubtfulOptions"
		}
		remarks = append(remarks, remark)
	}
	return append(remarks, s.profileFaults(minor)...)
}

// refuses reports whether the program exits on an option that it does not know. A server skips such a key of a file, and so does RKE2's agent.
func (s *settings) refuses(u use, minor catalog.Minor) bool {
	return !u.foreign && (!u.inFile || s.product == k3s && !s.either && s.role == agent && s.provider != rancher && minor <= strictAgentUntil)
}

// explain finds what an unknown name is meant to be: an option, or the flag of a component, whose list it then returns.
func (s *settings) explain(u use, minor catalog.Minor) (cause, suggestion string) {
	if first, _, spaced := strings.Cut(u.name, " "); spaced && s.option(first) != nil {
		return "space", first
	}
	name := strings.TrimLeft(u.name, "-")
	if meant := meantArgList(name); meant != "" {
		return "misspelt", meant
	}
	if optionOf("", name) != nil && s.option(name) == nil {
		return "product", ""
	}
	var names []string
	for _, o := range options() {
		if o.products.have(s.product) && o.minors.Has(int(minor)) {
			names = append(names, o.name)
		}
	}
	if meant := suggest.Resembles(name, names...); meant != "" {
		return "misspelt", meant
	}
	for _, component := range catalog.WithRole(catalog.NodeDaemon, catalog.ControlPlaneDaemon) {
		if _, has := catalog.FlagHistory(component, name).At(minor); has {
			return "flag", string(component) + "-arg"
		}
	}
	return "unknown", ""
}

// profileFaults remarks on a value of RKE2's profile that the minor does not take.
func (s *settings) profileFaults(minor catalog.Minor) []model.Remark {
	given := s.last("profile")
	var taken []string
	for _, profile := range profiles() {
		if profile.minors.Has(int(minor)) {
			taken = append(taken, profile.value)
		}
	}
	if given.Len() == 0 || !given.Known() || s.product != rke2 || slices.Contains(taken, given.String()) {
		return nil
	}
	return []model.Remark{{Kind: "refusedValues", Span: given.Span(), Name: "profile", Value: given.String(), Suggestion: taken[0]}}
}
