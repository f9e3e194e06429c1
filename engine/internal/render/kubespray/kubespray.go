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

	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// Host is a host of an inventory, or several that have the same values.
type Host struct {
	// Machine joins the files. Path is the file of the tree that stands for them, such as the list of hosts.
	Machine, Path string
	// Release is the release of kubespray that the repository pins, if any.
	Release Release
	// Variable returns a value with its templates evaluated. It is undefined if the inventory lacks the variable.
	Variable func(name string) eval.Value
	// In reports whether the host is in a group, or may be.
	In func(group string) bool
}

const (
	controlPlanes = "kube_control_plane"
	workers       = "kube_node"
	reflectors    = "calico_rr"
	allNodes      = "k8s_cluster"
)

// oldNames are those that the groups had before 2.16. Kubespray still takes them.
var oldNames = map[string]string{controlPlanes: "kube-master", workers: "kube-node", reflectors: "calico-rr", allNodes: "k8s-cluster"}

// telltales are variables that other installers, which borrow kubespray's groups and many of its names, do not have.
var telltales = []string{
	"kube_network_plugin_multus", "kube_kubeadm_apiserver_extra_args", "kube_kubeadm_controller_extra_args", "kube_kubeadm_scheduler_extra_args",
	"kubelet_config_extra_args", "kube_proxy_strict_arp", "enable_nodelocaldns", "resolvconf_mode", "etcd_deployment_type",
	"supplementary_addresses_in_ssl_keys", "loadbalancer_apiserver_healthcheck_port", "audit_policy_custom_rules", "kube_oidc_auth",
}

// Recognises reports whether an inventory is kubespray's, by the variables that it defines and the groups that it has.
func Recognises(defines, hasGroup func(name string) bool) bool {
	has := func(group string) bool { return hasGroup(group) || hasGroup(oldNames[group]) }
	switch {
	case hasGroup(controlPlanes) && (hasGroup(workers) || hasGroup(allNodes)), has(controlPlanes) && has(workers) && has(allNodes):
		return true
	case has(controlPlanes) || has(allNodes):
		return slices.ContainsFunc(telltales, defines) || defines("kube_network_plugin") && defines("kube_version")
	}
	return defines("kube_network_plugin") && slices.ContainsFunc(telltales, defines)
}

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
