# METADATA
# title: A component's pod has volumes that cannot be mounted
# description: |
#   The kubelet refuses a pod in which a mount names no volume, or two volumes have one name or one mount path. A static
#   pod exists before the API server does, so it cannot use a ConfigMap, a Secret or a claim.
# custom:
#   level: error
#   triggers: [facts.podFaults]
package rules.invalid_pod

findings contains {"message": message(fault), "level": level(fault), "blame": [["facts.podFaults", i]]} if {
	some i, fault in input.facts.podFaults
}

message(fault) := $"{words[0]}: {outcome(fault)}. {words[1]}" if {
	words := {
		"no-volume": [$"This mount names the volume {fault.name}, which the pod lacks", "Add it to volumes."],
		"repeated-volume": [$"Two volumes have the name {fault.name}", "Rename one."],
		"repeated-path": [$"Two volumes have the mountPath {fault.name}", "Keep one."],
		"generated-path": [$"kubeadm itself mounts {fault.name}, as {fault.value}", "Remove this volume."],
		"api-object": [$"The volume {fault.name} of this static pod needs an API object", "Use a hostPath volume."],
	}[fault.cause]
}

level(fault) := "warning" if {
	fault.cause == "api-object"
	input.minor < 34
} else := "error"

outcome(fault) := "the kubelet is unlikely to get it" if {
	level(fault) == "warning"
} else := "the kubelet refuses the pod"
