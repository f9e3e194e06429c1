# METADATA
# title: A reservation or threshold is well-formed, and cannot be what was meant
# description: |
#   In a quantity `m` is a thousandth, so `512m` of memory is half a byte, and a number alone counts bytes or whole
#   CPUs. The kubelet exits if it is to reserve more than the machine has. An eviction threshold says how much must stay
#   free, not how much may be used, and a soft one below the hard one is never reached.
# custom:
#   level: warning
#   components: [kubelet]
#   triggers: [
#     config.kubeReserved, config.systemReserved, config.evictionHard, config.evictionSoft, config.containerLogMaxSize,
#     ]
package rules.implausible_quantity

findings contains {"message": message, "blame": [[$"config.{field}", key]]} if {
	some field in ["kubeReserved", "systemReserved", "evictionHard", "evictionSoft"]
	some key, value in input.config[field]
	message := $"\{config.{field}} gives {key} {value}, {fault(key, value)}."
}

findings contains {"message": message, "blame": ["config.containerLogMaxSize"]} if {
	size := input.config.containerLogMaxSize
	message := $"\{config.containerLogMaxSize} is {size}, {fault("memory", size)}."
}

findings contains {"message": message, "blame": [["config.evictionSoft", signal], ["config.evictionHard", signal]]} if {
	some signal, soft in input.config.evictionSoft
	hard := input.config.evictionHard[signal]
	endswith(soft, "%") == endswith(hard, "%")
	amount(soft) > 0
	amount(soft) < amount(hard)
	hard != "100%"
	problem := $"\{config.evictionSoft} gives {signal} {soft}, below the hard threshold {hard}"
	message := $"{problem}, so pods are evicted at once before they are with a grace period. Make the soft one the larger."
}

amount(text) := kube.quantity(trim_suffix(text, "%"))

fault(key, value) := $"which is {kube.quantity(value)} bytes: m is 1/1000. Write {trim_suffix(value, "m")}Mi" if {
	counts_bytes(key)
	regex.match(`^[1-9]\d*m$`, value)
} else := $"which is {value} bytes. Add a unit, such as Mi" if {
	counts_bytes(key)
	regex.match(`^[1-9]\d{1,4}$`, value)
} else := "which is that many whole CPUs: kubelet exits if the machine has fewer. Write thousandths with m" if {
	key == "cpu"
	kube.quantity(value) >= 100
} else := "which counts inodes and not bytes, so that few disks have as many free. Give a percentage" if {
	endswith(key, ".inodesFree")
	regex.match(`[MG]i?$`, value)
	kube.quantity(value) >= 50000000
} else := $"so pods are evicted once {100 - amount(value)}% is in use. Give the share that must stay free" if {
	contains(key, ".")
	endswith(value, "%")
	amount(value) >= 70

	# All of it turns the threshold off.
	amount(value) < 100
}

counts_bytes(key) if regex.match(`^(memory|ephemeral-storage|(memory|nodefs|imagefs|containerfs)\.available)$`, key)
