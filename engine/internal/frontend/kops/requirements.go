package kops

import (
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// This file holds the values that a component would take, but that kOps refuses (pkg/apis/kops/validation) or passes on wrongly.

// unmet remarks on a setting that some releases refuse.
func (d decoder) unmet(given setting, releases distribution.Run, problem, remedy string) {
	if releases.Meets(d.releases) {
		outcome := d.outcome(distribution.Refused, releases)
		d.remarks.Add(model.Remark{Kind: "unmetRequirements", Span: given.written.Span(), Name: given.name, Value: problem, Cause: string(outcome), Suggestion: remedy})
	}
}

// known returns a setting's text, or "" if it has none or that is not known.
func (s setting) known() string {
	if !s.value.Text().Known() {
		return ""
	}
	return s.value.String()
}

// checkRequirements checks a section of a Cluster, and returns it without what kOps passes over.
func (d decoder) checkRequirements(cluster *object, component catalog.Component, s section) section {
	switch component {
	case catalog.Kubelet:
		d.checkKubelet(s)
	case catalog.APIServer:
		d.checkAPIServer(cluster, s)
		// A list of the user's takes the place of the one that kOps has appended to.
		for _, pair := range [][2]string{{"appendAdmissionPlugins", "enableAdmissionPlugins"}, {"appendAdmissionPlugins", "admissionControl"}, {"enableAdmissionPlugins", "admissionControl"}} {
			if lost := s.get(pair[0]); lost.value != nil && s.get(pair[1]).value != nil {
				d.remarks.Lost(lost.written, s.get(pair[1]).written)
				s = s.without(lost.name)
			}
		}
	default:
	}
	return s
}

func (d decoder) checkKubelet(s section) {
	if swap := s.get("memorySwapBehavior"); swap.known() == "NoSwap" {
		d.unmet(swap, distribution.Run{First: 27, Last: newestRelease()}, "is NoSwap", "Remove it, as that is the kubelet's default.")
	}
	if critical := s.get("shutdownGracePeriodCriticalPods"); critical.value != nil && s.get("shutdownGracePeriod").value == nil && !s.open {
		d.unmet(critical, distribution.Run{First: 23}, "is set without shutdownGracePeriod", "Set both.")
	}
}

func (d decoder) checkAPIServer(cluster *object, s section) {
	webhook, policy := s.get("auditWebhookConfigFile"), s.get("auditPolicyFile")
	switch {
	case webhook.value != nil && policy.value == nil && !s.open:
		d.unmet(webhook, distribution.Run{First: 26}, "is set without auditPolicyFile", "Set both.")
	case webhook.known() != "" && policy.known() != "" && path.Dir(webhook.known()) != path.Dir(policy.known()):
		d.unmet(webhook, distribution.Run{First: 26}, "is not in the folder of auditPolicyFile", "Put both files in one folder.")
	}

	mode := s.get("authorizationMode")
	modes := strings.Split(mode.known(), ",")
	if rbac, _ := cluster.has("authorization", "rbac"); rbac && mode.known() != "" && cluster.get("spec", "cloudProvider").String() == "aws" && d.minor >= 19 {
		if !slices.Contains(modes, "Node") || !slices.Contains(modes, "RBAC") {
			d.unmet(mode, distribution.Run{First: 19}, "lacks Node or RBAC, in a cluster with RBAC on AWS", "List both.")
		}
	}

	own, ofCluster := s.get("serviceClusterIPRange"), setting{value: cluster.get("spec", "serviceClusterIPRange")}
	if own.known() != "" && ofCluster.known() != "" && own.known() != ofCluster.known() {
		d.unmet(own, distribution.Run{}, "differs from spec.serviceClusterIPRange", "Remove it.")
	}
}

// withoutBlanks remarks on the kubelet's flags that have blanks inside, and takes those out. kOps puts all flags into one variable, which systemd splits.
func (d decoder) withoutBlanks(s section) section {
	for _, given := range s.settings {
		if given.flag == "" || !given.value.Is(yaml.String) {
			continue
		}
		var compact source.Builder
		for _, word := range given.value.Value.TrimSpace().Split(" ") {
			compact.Write(word)
		}
		if compact.Len() == given.value.Value.Len() {
			continue
		}
		if given.known() != "" && compact.Len() < given.value.Value.TrimSpace().Len() {
			d.failsComponent(given, d.outcome(distribution.Refused, given.passedUntil()), "has a blank, at which its flag is split in two", "Remove the blanks.")
		}
		given.value = yaml.NewString(compact.Text())
		s = s.with(given)
	}
	return s
}

// mayLackFlag remarks on a key whose flag the component lacks, if kOps has mended that in a release that the cluster may be on, or had it right before.
func (d decoder) mayLackFlag(given setting) bool {
	if _, exists := catalog.Flags(catalog.Component(given.section), d.minor)[given.flag]; exists || given.flag == "" {
		return false
	}
	forms := schemas()[given.section][given.name]
	if given.passedUntil().Covers(d.releases) && !slices.ContainsFunc(forms, func(k *key) bool { return k.field != "" }) {
		return false
	}
	d.failsComponent(given, distribution.MaybeRefused, "is passed as a flag that does not exist, by some releases of kOps", "Remove it, unless your release has mended that.")
	return true
}

// failsComponent remarks on a setting that kOps passes on in a way that the component does not take.
func (d decoder) failsComponent(given setting, outcome distribution.Outcome, problem, remedy string) {
	d.remarks.List = append(d.remarks.List, model.Remark{
		Kind: "unmetRequirements", Span: given.written.Span(), Name: given.name, Value: problem, Cause: string(outcome), Suggestion: remedy, By: given.section,
	})
}

// passedUntil returns the releases up to the last in which a key is a flag.
func (k *key) passedUntil() (releases distribution.Run) {
	for _, form := range schemas()[k.section][k.name] {
		if form.flag != "" {
			releases.Last = form.releases.Last
		}
	}
	return releases
}
