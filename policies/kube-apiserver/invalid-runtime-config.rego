# METADATA
# title: An item of --runtime-config is malformed, or turns off an API that the server needs
# description: |
#   A key is a group and a version, perhaps with a resource in lower case, or one of `api/all`, `api/ga`,
#   `api/beta` and `api/alpha`. A value is true or false. `api/all=false` needs some API turned back on, and
#   priority and fairness needs its own.
# custom:
#   level: error
#   components: [kube-apiserver]
#   triggers: [--runtime-config]
package rules.invalid_runtime_config

import data.lib.startup

items := input.flags["runtime-config"]

wholesale := {"api/all", "api/ga", "api/beta", "api/alpha"}

booleans := {"", "1", "t", "T", "true", "True", "TRUE", "0", "f", "F", "false", "False", "FALSE"}

findings contains refusal(key, $"gives {key} the value \"{value}\"", $"Write {key}=true or {key}=false.") if {
	some key, value in items
	not value in values(key)
}

findings contains refusal(key, $"has {key}, which is not a group and a version", "Write it like batch/v1=true.") if {
	some key, _ in items
	not contains(key, "/")
	not key in {"", "v1"}
}

findings contains refusal(key, $"has capitals in the resource of {key}", "Use the plural, in lower case.") if {
	input.minor >= 24
	some key, _ in items
	regex.match(`^[^/]+/[^/]+/[^/]*[A-Z][^/]*$`, key)
}

findings contains startup.refusal(
	["--runtime-config"],
	"--runtime-config turns off every API",
	"List the APIs to keep after api/all=false.",
) if {
	items == {"api/all": "false"}
}

findings contains startup.refusal(
	["--runtime-config", "--enable-priority-and-fairness"],
	$"--runtime-config has {key}=false, but priority and fairness needs {flow_control[0]}",
	$"Add {flow_control[0]}=true, or set --enable-priority-and-fairness=false.",
) if {
	items != {"api/all": "false"}
	input.flags["enable-priority-and-fairness"]
	has_priority_and_fairness
	key := [key | some key in flow_control; items[key] in {"true", "false"}][0]
	items[key] == "false"
}

values(key) := {"true", "false"} if {
	key in wholesale
} else := booleans

# The keys that decide whether the API of priority and fairness is on, the strongest first.
flow_control := ["flowcontrol.apiserver.k8s.io/v1", "api/ga", "api/all"] if {
	input.minor >= 29
} else := ["flowcontrol.apiserver.k8s.io/v1beta3", "api/beta", "api/all"] if {
	input.minor >= 26
} else := ["flowcontrol.apiserver.k8s.io/v1beta2", "api/beta", "api/all"] if {
	input.minor >= 23
} else := ["flowcontrol.apiserver.k8s.io/v1beta1", "api/beta", "api/all"] if {
	input.minor >= 20
}

refusal(key, problem, remedy) := startup.refusal([["--runtime-config", key]], $"--runtime-config {problem}", remedy)

has_priority_and_fairness if input.minor >= 29

has_priority_and_fairness if input.gates.APIPriorityAndFairness
