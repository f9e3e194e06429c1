# METADATA
# title: Two components elect their leaders on one lease, or replicas elect none
# description: |
#   Of all that compete for a lease, one works and the rest wait. A second scheduler therefore needs a lease of its
#   own, or no election; by default it competes with the cluster's, and one of the two never schedules. The other way
#   round, the controller managers or schedulers of several machines all act at once if they elect no leader.
# custom:
#   level: warning
#   components: [kube-scheduler, kube-controller-manager]
#   triggers: [config.profiles, config.leaderElection, config.schedulerName, --scheduler-name, --leader-elect*]
package rules.shared_lease

import data.lib.cluster

findings contains {"message": message, "blame": array.concat(lease_settings, [names.at])} if {
	lease(input) == "kube-system/kube-scheduler"
	names := scheduler_names(input)
	not "default-scheduler" in names.all
	not is_only_scheduler
	problem := $"The scheduler {concat(", ", names.all)} elects its leader on the default scheduler's lease"
	message := $"{problem}, so one of the two never schedules. Set leaderElection.resourceName, or leaderElect: false."
}

findings contains {"message": message, "blame": [names.at]} if {
	input.component == "kube-scheduler"
	is_only_scheduler
	names := scheduler_names(input)
	not "default-scheduler" in names.all
	problem := $"The cluster's own scheduler has no profile default-scheduler, only {concat(", ", names.all)}"
	message := $"{problem}: pods without a schedulerName stay pending. Add that profile."
}

findings contains {"message": message, "blame": array.concat(lease_settings, [rivals[0]])} if {
	ours := lease(input)
	ours != "kube-system/kube-scheduler"
	rivals := [[other.at, "config", "leaderElection", "resourceName"] |
		some other in cluster.fellows("kube-scheduler")
		other.it.earlier
		lease(other.it) == ours
		scheduler_names(other.it).all & scheduler_names(input).all == set()
	]
	problem := $"Another scheduler, with other profiles, elects its leader on the lease {ours} too"
	message := $"{problem}, so one of the two never schedules. Give each its own resourceName."
}

findings contains {"message": message, "blame": lease_settings} if {
	other := {"kube-scheduler": "kube-controller-manager", "kube-controller-manager": "kube-scheduler"}[input.component]
	lease(input) == $"kube-system/{other}"
	problem := $"{input.component} elects its leader on the lease {other}, which is that component's"
	message := $"{problem}: one of the two never works. Give it a resourceName of its own."
}

findings contains {"message": message, "blame": array.concat([switch], replicas)} if {
	elects == false
	input.written[switch]
	not input.container.inCluster
	problem := $"\{{switch}} is false, and several machines run this {input.component}"
	message := $"{problem}: all of them act on the same objects at once. Remove the setting."
}

lease(it) := $"{election.resourceNamespace}/{election.resourceName}" if {
	election := it.config.leaderElection
	election.leaderElect

	# The first API version has other fields for the name.
	not election.lockObjectName
} else := $"{it.flags["leader-elect-resource-namespace"]}/{it.flags["leader-elect-resource-name"]}" if {
	input.component == "kube-controller-manager"
	it.flags["leader-elect"]
}

switch := "config.leaderElection.leaderElect" if {
	input.component == "kube-scheduler"
} else := "--leader-elect"

elects := input.config.leaderElection.leaderElect if {
	input.component == "kube-scheduler"
} else := input.flags["leader-elect"]

lease_settings := ["config.leaderElection.resourceName", switch, "config.leaderElection.resourceNamespace"] if {
	input.component == "kube-scheduler"
} else := ["--leader-elect-resource-name", switch, "--leader-elect-resource-namespace"]

scheduler_names(it) := {"at": "--scheduler-name", "all": {it.flags["scheduler-name"]}} if {
	it.written["--scheduler-name"]
	not it.written["--config"]
} else := {"at": "config.profiles", "all": names} if {
	it.written["config.profiles"]
	count(it.config.profiles) > 0
	names := {name_of(profile) | some profile in it.config.profiles}
}

name_of(profile) := profile.schedulerName if {
	profile.schedulerName != ""
} else := "default-scheduler"

# A tool starts one scheduler. A static pod or a unit is that one, unless the tree has another.
is_only_scheduler if not input.launcher in {"", "pod", "systemd"}

is_only_scheduler if {
	input.node.installed
	not input.container.inCluster
	not input.cluster["kube-scheduler"]
}

replicas := [] if {
	input.node.hosts > 1
	input.provider == "cluster-api"
} else := [] if {
	input.node.hosts > 1
	input.launcher in {"systemd", "pod"}
} else := [cluster.control_plane_joins[0]] if {
	[input.launcher, input.provider] == ["kubeadm", ""]
}
