# METADATA
# title: The list of reserved CPUs is refused
# description: |
#   `reservedSystemCPUs` names CPUs by number, as in `0-1,8`. The kubelet refuses another form, and refuses
#   the list beside `systemReservedCgroup` or `kubeReservedCgroup`.
# custom:
#   level: error
#   components: [kubelet]
#   triggers: [config.reservedSystemCPUs]
package rules.reserved_cpus

import data.lib.startup

setting := "config.reservedSystemCPUs"

cpus := input.config.reservedSystemCPUs

findings contains startup.refusal([setting], problem, "List CPUs like 0-1,8.") if {
	kube.is_cpuset(cpus) == false
	not backwards
	problem := $`\{{setting}} is "{cpus}"`
}

findings contains startup.refusal([setting, $"config.{field}"], problem, "Remove one of the two.") if {
	cpus != ""
	some field in ["systemReservedCgroup", "kubeReservedCgroup"]
	input.config[field] != ""
	problem := $"\{{setting}} cannot be set beside \{config.{field}}"
}

# Before 1.22 a range such as 3-1 is merely empty.
backwards if {
	input.minor < 22
	regex.match(`^\d+(-\d+)?(,\d+(-\d+)?)*$`, cpus)
}
