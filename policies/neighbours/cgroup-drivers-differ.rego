# METADATA
# title: The kubelet and the container runtime have different cgroup drivers
# description: |
#   Both start. With `systemd` in the kubelet and `cgroupfs` in containerd, pods on cgroup v2 are restarted over and
#   over. In the other cases no pod starts. containerd's default is `cgroupfs` and CRI-O's is `systemd`. The kubelet's
#   is `cgroupfs`, and kubeadm makes it `systemd` from 1.21.
#
#   With the gate `KubeletCgroupDriverFromCRI`, which is on from 1.31, the kubelet takes the driver of CRI-O or
#   containerd 2, and only containerd 1.x can differ from it.
# custom:
#   level: warning
#   components: [containerd, cri-o]
#   triggers: [cluster.kubelet]
package rules.cgroup_drivers_differ

import data.lib.runtime

findings contains {"message": message, "blame": [runtime.setting(major, "SystemdCgroup"), blame]} if {
	not explained
	major := min(differing)
	ours := containerd_driver(input.config.majors[major])
	given := {"systemd": "true", "cgroupfs": "not true"}[ours]
	problem := $"SystemdCgroup is {given}, so {subject} has the cgroup driver {ours}"
	remedy := $"Set SystemdCgroup = {driver == "systemd"}, or change the kubelet's"
	message := $"{problem}, and the kubelet's cgroupDriver is {driver}: {outcomes[ours]}. {remedy}."
}

findings contains {"message": message, "blame": ["config.cgroup_manager", blame]} if {
	not explained
	not follows
	ours := input.config.cgroup_manager
	{ours, driver} == {"systemd", "cgroupfs"}
	problem := $"CRI-O's cgroup_manager is {ours}, and the kubelet's cgroupDriver is {driver}"
	message := $"{problem}: no pod starts. Give both the same cgroup driver."
}

outcomes := {"systemd": "no pod starts", "cgroupfs": "on cgroup v2, pods are restarted over and over"}

subject := "containerd 1.x" if {
	follows
} else := "containerd"

known contains i if {
	some i in runtime.users
	input.cluster.kubelet[i].config.cgroupDriver
}

# The driver of the kubelets, if they agree.
driver := one if {
	drivers := {input.cluster.kubelet[i].config.cgroupDriver | some i in known}
	count(drivers) == 1
	some one in drivers
}

blame := ["cluster.kubelet", min(known), "config", "cgroupDriver"]

follows if runtime.asks_for_driver(min(known))

differing contains major if {
	some major in runtime.majors
	not tells(major)
	{containerd_driver(input.config.majors[major]), driver} == {"systemd", "cgroupfs"}
}

tells("two") if follows

# Other runtimes than runc have other options.
containerd_driver(settings) := {true: "systemd", false: "cgroupfs"}[settings.SystemdCgroup] if {
	startswith(settings.runtime_type, "io.containerd.runc.")
	not settings.disabled_plugins
	not settings.systemd_cgroup
}

# Another rule says why the runtime does not have the driver that its file asks for.
explained if regex.match(`-cgroup$|^misplaced$`, input.facts.ignoredRuntimeSettings[_].cause)

explained if {
	"one" in runtime.majors
	input.config.majors.one.systemd_cgroup
}
