// Package kubespray gives the files that kubespray would install on a host, for a repository that holds only an inventory.
//
// The facts are tables: which variable reaches which flag or field, under which switch, with which default, and in
// which releases. What an inventory writes keeps its place in the source, and what kubespray adds has none, so only the
// former is blamed. An inventory seldom says which release runs it. The newest that can is the baseline, and each older
// one is a variant that is just as likely, so an error stands only if they all have it.
package kubespray

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// Host is a host of an inventory, or several that have the same values.
type Host struct {
	// Machine joins the files. Path is the file of the tree that stands for them, such as the list of hosts.
	Machine, Path string
	// Release is the release of kubespray that the repository pins, if any.
	Release Release
	// Version is the value of [VersionVariable] as the inventory states it. It is empty or has a hole if that is not known.
	Version source.Text
	// Variable returns a value with its templates evaluated. It is undefined if the inventory lacks the variable.
	Variable func(name string) eval.Value
	// In reports whether the host is in a group.
	In func(group string) bool
}

const (
	controlPlanes = "kube_control_plane"
	workers       = "kube_node"
	reflectors    = "calico_rr"
	allNodes      = "k8s_cluster"
	etcdHosts     = "etcd"
)

// oldNames are those that the groups had before 2.16. Kubespray still takes them.
var oldNames = map[string]string{controlPlanes: "kube-master", workers: "kube-node", reflectors: "calico-rr", allNodes: "k8s-cluster"}

// VersionVariable holds the version of Kubernetes.
const VersionVariable = "kube_version"

// telltales are variables of kubespray's sample inventory that other installers do not have.
var telltales = []string{
	"kube_network_plugin_multus", "kube_proxy_strict_arp", "enable_nodelocaldns", "resolvconf_mode", "etcd_deployment_type",
	"loadbalancer_apiserver_healthcheck_port", "supplementary_addresses_in_ssl_keys",
}

// signNames leaves out the variables whose names any role might pick, such as cluster_name and kubeadm_token.
var signNames = sync.OnceValue(func() []string {
	own := slices.DeleteFunc(slices.Clone(Variables()), func(name string) bool {
		return !strings.HasPrefix(name, "audit_policy") && (!strings.HasPrefix(name, "kube") || strings.Count(name, "_") < 2)
	})
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(own, telltales, []string{VersionVariable, "kubernetes_audit"}))))
})

// Recognises reports whether an inventory is kubespray's, by the variables that it defines and the groups that it has.
// The fewer of its groups an inventory has, the more of its variables it needs.
func Recognises(defines, hasGroup func(name string) bool) bool {
	signs := 0
	for _, name := range signNames() {
		if defines(name) {
			signs++
		}
	}
	has := func(group string) bool { return hasGroup(group) || hasGroup(oldNames[group]) }
	switch {
	case has(controlPlanes) && has(workers):
		return signs > 0 || has(allNodes) && slices.ContainsFunc(Variables(), defines)
	case has(controlPlanes) || has(allNodes):
		return signs > 1
	}
	return signs > 2 && slices.ContainsFunc(telltales, defines)
}

// NodeGroups lists the groups of the two kinds of node.
func NodeGroups() []string { return []string{controlPlanes, workers} }

// ImpliedGroups returns the groups to which kubespray adds a host that is in some groups.
func ImpliedGroups(groups []string) (implied []string) {
	isNode := false
	for _, group := range []string{controlPlanes, workers, reflectors} {
		current, old := slices.Contains(groups, group), slices.Contains(groups, oldNames[group])
		if isNode = isNode || current || old; old && !current {
			implied = append(implied, group)
		}
	}
	if isNode && !slices.Contains(groups, allNodes) {
		implied = append(implied, allNodes)
	}
	return implied
}

// Default returns the default of a variable as a Jinja template, if that is a text and the same in every release.
func Default(name string) (value string, known bool) {
	rows := variables()[name]
	if len(rows) != 1 || rows[0].releases.isZero() || len(rows[0].when) > 0 {
		return "", false
	}
	if value = rows[0].value; value == "" || isData(value) || strings.Contains(value, unknownValue) || strings.Contains(value, folderSuffix) {
		return "", false
	}
	return reference.ReplaceAllString(value, "{{ $1 }}"), true
}

// Variables lists those that bear on a component.
func Variables() []string { return variableNames() }

var variableNames = sync.OnceValue(func() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(variables())), func(name string) bool { return variables()[name][0].releases.isZero() })
})

func (h Host) in(group string) bool {
	if group == allNodes && (h.in(controlPlanes) || h.in(workers) || h.in(reflectors)) {
		return true
	}
	return h.In(group) || h.In(oldNames[group])
}
