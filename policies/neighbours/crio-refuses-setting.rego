# METADATA
# title: CRI-O refuses its cgroup settings or its default runtime
# description: |
#   `cgroup_manager` is `systemd` or `cgroupfs`. With `systemd`, `conmon_cgroup` is `pod` or a slice. With `cgroupfs` it
#   must be `pod`: CRI-O refuses its own default, `system.slice`, until 1.33. `default_runtime` needs a table of that
#   name. CRI-O is taken to have the minor of Kubernetes.
# custom:
#   level: error
#   components: [cri-o]
package rules.crio_refuses_setting

findings contains {"message": message, "blame": ["config.cgroup_manager"]} if {
	not manager in {"systemd", "cgroupfs"}
	message := $"cgroup_manager is \"{manager}\": CRI-O refuses to start. Write systemd or cgroupfs."
}

findings contains {"message": message, "blame": ["config.conmon_cgroup"]} if {
	not conmon in {"", "pod"}
	not endswith(conmon, ".slice")
	message := $"conmon_cgroup is \"{conmon}\": CRI-O refuses to start. Write pod, or a slice with the systemd manager."
}

findings contains {"message": message, "blame": ["config.conmon_cgroup", "config.cgroup_manager"]} if {
	manager == "cgroupfs"
	endswith(conmon, ".slice")
	not tolerated
	message := $"conmon_cgroup is {conmon}, and cgroup_manager is cgroupfs: CRI-O refuses to start. Write pod."
}

findings contains {"message": message, "level": "warning", "blame": blame} if {
	input.minor < 33
	[manager, conmon] == ["cgroupfs", ""]
	every runtime in input.config.runtimes {
		not runtime.monitor_cgroup
	}
	problem := "cgroup_manager is cgroupfs, and conmon_cgroup is left at system.slice: CRI-O refuses to start"
	message := $"{problem}. Add conmon_cgroup = \"pod\"."
	blame := ["config.cgroup_manager", "config.conmon_cgroup", "config.runtimes"]
}

# The packages define runc and crun.
findings contains {"message": message, "level": "warning", "blame": ["config.default_runtime", "config.runtimes"]} if {
	name := input.config.default_runtime
	not name in {"", "runc", "crun"}
	not input.config.runtimes[name]
	problem := $"default_runtime is \"{name}\", and no file has [crio.runtime.runtimes.{name}]"
	message := $"{problem}: CRI-O refuses to start. Add that table."
}

manager := input.config.cgroup_manager

conmon := input.config.conmon_cgroup

# The patch releases of 1.32 are not told apart.
tolerated if {
	conmon == "system.slice"
	input.minor >= 32
}
