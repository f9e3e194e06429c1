# METADATA
# title: The systemd driver cannot address the cgroup of a reservation
# description: |
#   With `cgroupDriver: systemd` the kubelet takes the last part of a reserved cgroup's path for the name of a slice, in
#   which dashes stand for the slices above. So for `/system.slice/kubelet.service` it looks for
#   `/kubelet.service.slice`, and exits unless the machine has that. A cgroup that is not enforced is never looked for.
# custom:
#   level: warning
#   components: [kubelet]
#   triggers: [config.kubeReservedCgroup, config.systemReservedCgroup]
package rules.reserved_cgroup

findings contains {"message": message, "blame": blame} if {
	input.config.cgroupDriver == "systemd"
	some i, item in input.config.enforceNodeAllocatable
	field := cgroups[trim_suffix(item, "-compressible")]
	path := input.config[field]
	parts := split(trim(path, "/"), "/")
	name := trim_suffix(parts[count(parts) - 1], ".slice")
	is_other(parts, name)
	blame := [$"config.{field}", ["config.enforceNodeAllocatable", i], "config.cgroupDriver"]
	problem := $"\{config.{field}} is {path}, for which the systemd driver looks for {name}.slice"
	message := $"{problem}: kubelet exits if there is none. Name the services' slice, such as /runtime.slice."
}

cgroups := {"system-reserved": "systemReservedCgroup", "kube-reserved": "kubeReservedCgroup"}

is_other(_, name) if regex.match(`\.(service|scope)$`, name)

is_other(parts, name) if count(parts) > count(split(name, "-"))
