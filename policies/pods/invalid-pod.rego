# METADATA
# title: A component's pod is malformed, or has volumes that cannot be mounted
# description: |
#   The kubelet drops a key of a static pod that is misspelt or misplaced, and refuses the pod if it then lacks its
#   containers or their names or images, or has a value of the wrong type. It also refuses one in which a mount names no
#   volume, or two volumes have one name or one mount path. A static pod exists before the API server does, so it cannot
#   use a ConfigMap, a Secret or a claim. Of a file in its folder of static pods, the kubelet runs only the first
#   document, and only if that is a Pod.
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

message(fault) := {
	"missing-key": $"The pod has no {fault.name} in {fault.value}: Kubernetes refuses it. Add it.",
	"mistyped-key": $"{fault.name} must be {fault.value}: Kubernetes refuses the pod.",
	"joined-lines": $"The list below {fault.name} has become a part of its value: the pod cannot start. Give it its key.",
	"no-command": $"The container has no command, and its image does not start {input.component} by itself. Add one.",
	"no-program": $"The image has no program \"{fault.name}\": the pod fails. Make {fault.value} the first item.",
	"other-kind": $"The kubelet runs no {fault.name} as a static pod. Make it a Pod, or apply it from another folder.",
	"not-first": "The kubelet runs a pod only if it is the first document of its file. Give this one a file of its own.",
	"ignored-key": $"The kubelet ignores {fault.name} here. {fault.value}",
	"lost-key": $"The kubelet ignores {fault.name} here, and {input.component} cannot start without it. {fault.value}",
	"refused-key": $"There is no field {fault.name} here: kubectl refuses the file. {fault.value}",
}[fault.cause]

level(fault) := "warning" if {
	fault.cause == "api-object"
	input.minor < 34
} else := "warning" if {
	fault.cause == "ignored-key"
} else := "warning" if {
	# It starts after the API server, so kubectl may apply the same file.
	fault.cause in {"other-kind", "not-first"}
	input.component == "kube-proxy"
} else := "error"

outcome(fault) := "the kubelet is unlikely to get it" if {
	level(fault) == "warning"
} else := "the kubelet refuses the pod"
