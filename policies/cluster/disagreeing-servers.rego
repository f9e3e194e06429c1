# METADATA
# title: Two control-plane machines of one cluster are given different settings
# description: |
#   All API servers of a cluster hand out addresses from one service range, and each must be able to read what another
#   has encrypted. All controller managers share one pod range. k3s and RKE2 do not let a server join if its ranges
#   differ.
# custom:
#   level: warning
#   components: [kube-apiserver, kube-controller-manager]
#   triggers: [--service-cluster-ip-range, --cluster-cidr, documents.EncryptionConfiguration]
package rules.disagreeing_servers

import data.lib.cluster

findings contains {"message": message, "blame": [$"--{flag}", [differing[0].at, "flags", flag]]} if {
	flag := {"kube-apiserver": "service-cluster-ip-range", "kube-controller-manager": "cluster-cidr"}[input.component]

	# kubeadm gives every machine the ranges of one document.
	input.launcher != "kubeadm"
	input.cluster[input.component][0].launcher
	differing := [other |
		some other in twins
		cluster.differ(input.flags[flag], other.it.flags[flag])
		is_first_to_tell(other.it, flag)
	]
	theirs := differing[0].it.flags[flag]
	message := $"\{--{flag}} is {input.flags[flag]} here, and {theirs} on another server of the cluster. Make them equal."
}

findings contains {"message": message, "blame": [$"{encryption}.{i}.providers.0", lacking[0]]} if {
	some i, item in input.documents.EncryptionConfiguration.resources
	some kind, provider in item.providers[0]
	key := provider.keys[0]
	is_string(key.secret)
	lacking := [[other.at, "documents", "EncryptionConfiguration", "resources"] |
		some other in twins
		resources := other.it.documents.EncryptionConfiguration.resources
		other.it.earlier
		not key in {known | some entry in resources; some theirs in entry.providers; some known in theirs[kind].keys}
	]
	problem := $"This API server encrypts with the key {key.name}, which another of the cluster lacks"
	message := $"{problem}, and so cannot read what this one writes. Give all of them the same keys."
}

encryption := "documents.EncryptionConfiguration.resources"

# The same component on another machine. Files that are installed nowhere may be two versions of one machine's.
twins := [other |
	some other in cluster.others(input.component)
	[other.it.local, other.it.launcher, other.it.provider] == [false, input.launcher, ""]
	[input.node.installed, other.it.node.installed] == [true, true]
]

# The earlier of the two is at fault only if the later has the default.
is_first_to_tell(other, _) if other.earlier

is_first_to_tell(other, flag) if other.flags[flag] == {"cluster-cidr": "10.42.0.0/16"}[flag]

is_first_to_tell(other, flag) if other.flags[flag] == {"service-cluster-ip-range": "10.43.0.0/16"}[flag]
