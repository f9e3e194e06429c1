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

cpus := input.config.reservedSystemCPUs

findings contains finding if {
	kube.is_cpuset(cpus) == false
	finding := {
		"message": $`\{config.reservedSystemCPUs} is "{cpus}", so kubelet refuses to start. List CPUs like 0-1,8.`,
		"blame": ["config.reservedSystemCPUs"],
	}
}

findings contains finding if {
	cpus != ""
	some field in ["systemReservedCgroup", "kubeReservedCgroup"]
	input.config[field] != ""
	fault := $"\{config.reservedSystemCPUs} cannot be set beside \{config.{field}}"
	finding := {
		"message": $"{fault}, so kubelet refuses to start. Remove one of the two.",
		"blame": ["config.reservedSystemCPUs", $"config.{field}"],
	}
}
