# METADATA
# title: containerd's CRI plugin refuses its settings, or can start no pod with them
# description: |
#   containerd then runs without the plugin, and the kubelet exits with "unknown service runtime.v1.RuntimeService".
#
#   - `systemd_cgroup` belongs to the runtime `io.containerd.runtime.v1.linux`. For runc v2 it is the option
#     `SystemdCgroup`.
#   - `default_runtime_name` needs a table of that name. On containerd 1.x, a table of runtimes takes the place of the
#     built-in `runc`.
#   - `config_path` excludes `mirrors`, and on 1.x `configs.*.tls`. containerd 2.2.0 and 2.2.1 set it by themselves.
#
#   With a default runtime that lacks `runtime_type`, has one that containerd 2 removed, or has `SystemdCgroup` in
#   quotes, the plugin starts and every pod fails. That is a warning, and so is a fault that only one of containerd 1.x
#   and 2.x has, if a node may have either.
# custom:
#   level: error
#   components: [containerd]
package rules.cri_plugin_fails

import data.lib.runtime

findings contains finding if {
	runtime.serves_kubernetes
	some kind in {fault.kind | some found in faults; some fault in found}
	failing := {major | some major, found in faults; some fault in found; fault.kind == kind}
	earliest := min(failing)
	some first in faults[earliest]
	first.kind == kind
	finding := {
		"message": $"{first.problem}: {runtime.subject(failing)} {outcome(kind)}. {first.remedy}",
		"level": level(kind, failing),
		"blame": [runtime.setting(earliest, key) | some key in first.keys],
	}
}

starts := {"runtime_type", "removed", "quoted"}

outcome(kind) := "can start no pod" if {
	kind in starts
} else := "does not load its CRI plugin, so the kubelet finds no runtime"

# An import that is not in the tree may bring the missing table.
level(kind, failing) := "warning" if {
	kind in starts
} else := "warning" if {
	[kind, input.closed] == ["default_runtime_name", false]
} else := runtime.level(failing)

enabled[major] := settings if {
	some major in runtime.majors
	settings := input.config.majors[major]
	not settings.disabled_plugins
}

faults[major] contains fault if {
	some major, settings in enabled
	settings.systemd_cgroup == true
	settings.runtime_type != "io.containerd.runtime.v1.linux"
	fault := {
		"kind": "systemd_cgroup", "keys": ["systemd_cgroup"],
		"problem": "systemd_cgroup only works with the runtime io.containerd.runtime.v1.linux",
		"remedy": "Set SystemdCgroup = true in containerd.runtimes.runc.options instead.",
	}
}

faults[major] contains fault if {
	some major, settings in enabled
	settings.hasRuntime == false
	name := settings.default_runtime_name
	fault := {
		"kind": "default_runtime_name", "keys": ["default_runtime_name"],
		"problem": $"default_runtime_name is \"{name}\", and the table of runtimes lacks that",
		"remedy": $"Add the table containerd.runtimes.{name} with its runtime_type.",
	}
}

faults[major] contains fault if {
	some major, settings in enabled
	settings.config_path != ""
	some key, name in {"mirrors": "registry.mirrors", "tls": "tls in registry.configs"}
	settings[key]
	fault := {
		"kind": key, "keys": [key, "config_path"],
		"problem": $"{name} cannot be set beside config_path",
		"remedy": "Move it to a hosts.toml in that folder, or empty config_path.",
	}
}

faults[major] contains fault if {
	some major, settings in enabled
	settings.runtime_type == ""
	fault := {
		"kind": "runtime_type", "keys": ["runtime_type"],
		"problem": $"The table of the default runtime, {settings.default_runtime_name}, has no runtime_type",
		"remedy": "Add runtime_type = \"io.containerd.runc.v2\" to it.",
	}
}

faults[major] contains fault if {
	some major, settings in enabled
	is_string(settings.SystemdCgroup)
	startswith(settings.runtime_type, "io.containerd.runc.")
	fault := {
		"kind": "quoted", "keys": ["SystemdCgroup"],
		"problem": $"SystemdCgroup is the string \"{settings.SystemdCgroup}\"",
		"remedy": "Write true or false without quotes.",
	}
}

faults.two contains fault if {
	runtime.majors == {"two"}
	name := enabled.two.runtime_type
	name in {"io.containerd.runtime.v1.linux", "io.containerd.runc.v1"}
	fault := {
		"kind": "removed", "keys": ["runtime_type"],
		"problem": $"The default runtime's runtime_type is {name}, which was removed",
		"remedy": "Write io.containerd.runc.v2.",
	}
}

faults.two contains fault if {
	input.config.release in {"2.2.0", "2.2.1"}
	enabled.two.mirrors
	not enabled.two.config_path
	fault := {
		"kind": "mirrors", "keys": ["mirrors", "config_path"],
		"problem": $"registry.mirrors cannot be set beside the config_path that {input.config.release} has by default",
		"remedy": "Move it to a hosts.toml in /etc/containerd/certs.d, or install a later release.",
	}
}
