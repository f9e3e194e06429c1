# METADATA
# title: Pods cannot be allowed this sysctl
# description: |
#   `allowedUnsafeSysctls` takes only sysctls that the kernel keeps apart for each pod: `kernel.shm*`, `kernel.msg*`,
#   `kernel.sem`, `fs.mqueue.*`, `net.*`, and from 1.37 `user.*` and `kernel.domainname`. The kubelet refuses to start
#   with any other, such as `vm.max_map_count`, which has to be set on the node.
# custom:
#   level: error
#   components: [kubelet]
#   triggers: [config.allowedUnsafeSysctls, config.defaultPodSysctls]
package rules.unsafe_sysctls

import data.lib.startup

findings contains startup.refusal([["config.allowedUnsafeSysctls", i]], problem, fault(name)) if {
	not input.gates.Sysctls == false
	some i, name in input.config.allowedUnsafeSysctls
	is_string(name)
	problem := $`\{config.allowedUnsafeSysctls} cannot hold "{name}"`
}

findings contains startup.refusal([["config.defaultPodSysctls", name]], problem, fault(name)) if {
	some name, _ in input.config.defaultPodSysctls
	problem := $`\{config.defaultPodSysctls} cannot set "{name}"`
}

fault(name) := "Give one name in each item, with at most a * at its end." if {
	not regex.match(`^([a-z0-9]([-_a-z0-9]*[a-z0-9])?[./])*([a-z0-9][-_a-z0-9]*)?[a-z0-9*]$`, name)
} else := "It is not kept apart for each pod, so set it on the node." if {
	not regex.match(`^(kernel[./](shm|msg|sem\*?$)|fs[./]mqueue[./]|net[./])`, name)
	not added_later(name)
}

added_later(name) if {
	input.minor >= 37
	regex.match(`^(user[./]|kernel[./]domainname$)`, name)
}
