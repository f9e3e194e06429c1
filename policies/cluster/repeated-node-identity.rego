# METADATA
# title: Two nodes of one cluster have the same name or address
# description: |
#   Two kubelets of one name take turns at being that node, and `kubeadm join` refuses the second. Two machines cannot
#   have one address. As a rule, one node's file was copied for another.
# custom:
#   level: warning
#   components: [kubelet, kubeadm, k3s, rke2]
#   triggers: [--hostname-override, --node-name, --node-ip, documents.JoinConfiguration.controlPlane.localAPIEndpoint]
package rules.repeated_node_identity

import data.lib.cluster

findings contains {"message": message, "blame": [$"--{flag}", [twins[0], "flags", flag]]} if {
	input.cluster[input.component][0].launcher
	some flag in ["hostname-override", "node-name", "node-ip"]
	value := input.flags[flag]
	is_own(flag, value)
	twins := [other.at |
		some other in cluster.others(input.component)
		other.it.flags[flag] == value
		is_other_node(other.it, input.node.joins, other.it.node.joins)
	]
	message := $"\{--{flag}} is {value} for another node of the cluster too. Give each node its own."
}

findings contains {"message": message, "blame": [concat(".", array.concat(["documents"], joining)), twins[0]]} if {
	address := object.get(input.documents, joining, "")
	cluster.is_one_machine(address)
	twins := [array.concat([other.at, "documents"], keys) |
		some other in cluster.others("kubeadm")
		some keys in [joining, ["InitConfiguration", "localAPIEndpoint", "advertiseAddress"]]
		object.get(other.it.documents, keys, "") == address
		is_other_node(other.it, true, keys == joining)
	]
	message := $"advertiseAddress is {address} for another control-plane node too. Give each node its own."
}

joining := ["JoinConfiguration", "controlPlane", "localAPIEndpoint", "advertiseAddress"]

is_own(flag, value) if {
	flag != "node-ip"
	not input.written["--with-node-id"]
	kube.is_dns_subdomain(value)
	not value in {"localhost", "127.0.0.1"}
}

is_own("node-ip", value) if cluster.is_one_machine(split(value, ",")[0])

is_other_node(other, joins, other_joins) if {
	[other.local, other.launcher, other.provider, input.provider] == [false, input.launcher, "", ""]
	is_apart(other, joins, other_joins)
}

# Files that are installed nowhere may be two versions of one node's.
is_apart(other, _, _) if {
	input.launcher != "kubeadm"
	other.earlier
	[input.node.installed, other.node.installed] == [true, true]
}

is_apart(other, true, true) if other.earlier

# An inventory may give each host both files, and run one.
is_apart(other, true, false) if not other.sure
