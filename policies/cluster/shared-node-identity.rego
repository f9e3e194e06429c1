# METADATA
# title: One node's name or address is in a file that several nodes get
# description: |
#   kubeadm stores `ClusterConfiguration`, `KubeletConfiguration` and `KubeProxyConfiguration` in the cluster, and each
#   node that joins takes them from there. A DaemonSet, a machine template, and a file that an inventory gives to
#   several hosts are shared too. Only one machine can listen on an address, or be the node of a name. It is a warning,
#   since a machine can allow binds to addresses that it does not have.
# custom:
#   level: warning
#   components: [kube-apiserver, kube-controller-manager, kube-scheduler, etcd, kubelet, kube-proxy, k3s, rke2]
#   triggers: [
#     --bind-address, --advertise-address, --hostname-override, --node-ip, config.address, config.healthzBindAddress,
#     config.providerID, config.bindAddress, config.metricsBindAddress, config.hostnameOverride, --name,
#     --initial-advertise-peer-urls, --listen-*, --advertise-client-urls, --node-name,
#     ]
package rules.shared_node_identity

import data.lib.cluster
import data.lib.startup

findings contains {"message": message, "blame": array.concat([setting], evidence)} if {
	input.provider != "kind"
	may_be_shared
	some setting, kind in settings[input.component]
	input.written[setting]
	value := own_value(kind, value_of(setting))
	[sharing, remedy, evidence] := shared(setting, value)
	message := $"\{{setting}} holds {value}, which can be right on one node only, and {sharing}. {remedy}."
}

may_be_shared if input.launcher == "kubeadm"

may_be_shared if cluster.is_on_many

settings := {
	"kube-apiserver": {"--bind-address": "address", "--advertise-address": "address"},
	"kube-controller-manager": {"--bind-address": "address"},
	"kube-scheduler": {"--bind-address": "address"},
	"etcd": {
		"--name": "name", "--initial-advertise-peer-urls": "address", "--advertise-client-urls": "address",
		"--listen-peer-urls": "address", "--listen-client-urls": "address", "--listen-metrics-urls": "address",
	},
	"kubelet": {
		"--hostname-override": "name", "--node-ip": "address",
		"config.address": "address", "config.healthzBindAddress": "address", "config.providerID": "id",
	},
	"k3s": {"--node-name": "name", "--node-ip": "address"},
	"rke2": {"--node-name": "name", "--node-ip": "address"},
	"kube-proxy": {
		"config.hostnameOverride": "name", "config.bindAddress": "address",
		"config.healthzBindAddress": "address", "config.metricsBindAddress": "address",
	},
}

sections := {
	"kube-apiserver": ["apiServer"], "kube-controller-manager": ["controllerManager"],
	"kube-scheduler": ["scheduler"], "etcd": ["etcd", "local"],
}

value_of(setting) := startup.value(setting) if {
	startswith(setting, "--")
} else := input.config[trim_prefix(setting, "config.")]

# The part of a value that is one machine's. What is not well-formed may be a placeholder.
own_value("name", value) := value if {
	kube.is_dns_subdomain(value)
	not input.written["--with-node-id"]
}

own_value("id", value) := value if regex.match(`^[a-z0-9-]+://[a-z0-9/:.-]*[0-9][a-z0-9/:.-]*$`, value)

own_value("address", value) := [host | some host in hosts_in(value); cluster.is_one_machine(host)][0]

hosts_in(value) := [host_of(item) | some item in value] if {
	is_array(value)
} else := [host_of(item) | some item in split(value, ",")]

host_of(text) := text if {
	kube.is_ip(text)
} else := kube.url(text).hostname if {
	contains(text, "://")
} else := kube.host_port(text).host

# Who shares a setting, what to do, and the settings that show it.
shared(setting, _) := [$"{cluster.hosts} this file", "Give each node its own, or remove it", []] if {
	cluster.is_on_many
	is_per_host(setting)
} else := [$"every node that joins gets the {kind}", "Remove it, or set it for each node by a flag or a patch", []] if {
	[input.launcher, input.provider] == ["kubeadm", ""]
	kind := {"kubelet": "KubeletConfiguration", "kube-proxy": "KubeProxyConfiguration"}[input.component]
	startswith(setting, "config.")
	not startswith(input.written[setting], "--")
	not is_extra_argument(input.written[setting])
	not input.node.joins
	not cluster.own_kubeadm.InitConfiguration.patches
	not is_alone
}

shared(setting, value) := [
	"every control-plane node that joins gets the extraArgs of the ClusterConfiguration",
	"Remove it, or set it for each node by a patch", others_join,
] if {
	input.launcher == "kubeadm"
	sections[input.component]
	trim_prefix(setting, "--") in extra_arguments
	value != endpoint
}

# Many hosts may get a file for kubeadm init that only one of them uses, and may advertise one load balancer.
is_per_host(setting) if {
	input.launcher != "kubeadm"
	setting != "--advertise-address"
	not is_lone_member
}

is_per_host(_) if input.node.joins

# Each host may have an etcd of its own.
is_lone_member if {
	input.component == "etcd"
	not contains($"{input.flags["initial-cluster"]}", ",")
}

# An item of kubeletExtraArgs is spelt without dashes.
is_extra_argument(name) if {
	some arg in input.facts.args
	arg.name == name
}

# A control-plane node without taints is as a rule the only node.
is_alone if {
	cluster.own_kubeadm.InitConfiguration.nodeRegistration.taints == []
	not any_join
}

any_join if {
	some other in input.cluster.kubeadm
	other.documents.JoinConfiguration
}

# Cluster API gives every machine the same patches too.
extra_arguments := {arg.name | some arg in input.facts.args; not arg.generated} if {
	input.provider == "cluster-api"
} else := names_in(object.get(cluster.own_kubeadm.ClusterConfiguration, sections[input.component], {}).extraArgs)

names_in(arguments) := object.keys(arguments) if {
	is_object(arguments)
} else := {argument.name | some argument in arguments}

default endpoint := ""

endpoint := host_of(text) if {
	text := cluster.own_kubeadm.ClusterConfiguration.controlPlaneEndpoint
	contains(text, ":")
} else := cluster.own_kubeadm.ClusterConfiguration.controlPlaneEndpoint

others_join := [] if {
	input.provider == "cluster-api"
	cluster.is_on_many
} else := [] if {
	input.provider == ""
	endpoint != ""
} else := [cluster.control_plane_joins[0]]
