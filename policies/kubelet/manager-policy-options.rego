# METADATA
# title: An option of the CPU or topology manager is refused
# description: |
#   Each option in `cpuManagerPolicyOptions` and `topologyManagerPolicyOptions` came in some release, and needs the
#   manager's `PolicyAlphaOptions` or `PolicyBetaOptions` gate until it is stable. The CPU manager takes options
#   only under its static policy, and some exclude each other.
# custom:
#   level: error
#   components: [kubelet]
#   since: 22
#   triggers: [config.cpuManagerPolicyOptions, config.topologyManagerPolicyOptions]
package rules.manager_policy_options

import data.lib.startup

# The minors in which each option became alpha, beta and stable.
stages := {
	"cpuManagerPolicyOptions": {
		"full-pcpus-only": [22, 23, 33],
		"distribute-cpus-across-numa": [23, 33],
		"align-by-socket": [25],
		"distribute-cpus-across-cores": [31],
		"strict-cpu-reservation": [32, 33, 35],
		"prefer-align-cpus-by-uncorecache": [32, 34, 36],
	},
	"topologyManagerPolicyOptions": {
		"prefer-closest-numa-nodes": [26, 28, 32],
		"max-allowable-numa-nodes": [31, 31, 35],
	},
}

gate_prefixes := {"cpuManagerPolicyOptions": "CPUManager", "topologyManagerPolicyOptions": "TopologyManager"}

findings contains finding if {
	some [field, option, fault, remedy, others] in faults
	blame := array.concat([[$"config.{field}", option]], others)
	finding := startup.refusal(blame, $"\{config.{field}} has {option}{fault}", remedy)
}

# The topology manager reads no options under its policy `none`.
given contains [field, option, value] if {
	some field, policy in {
		"cpuManagerPolicyOptions": input.config.cpuManagerPolicy,
		"topologyManagerPolicyOptions": input.config.topologyManagerPolicy,
	}
	policy != "none"
	some option, value in input.config[field]
}

# A fault is a field, its option, what is wrong, what to do, and the other settings to blame.
faults contains ["cpuManagerPolicyOptions", option, fault, "Use the static policy.", ["config.cpuManagerPolicy"]] if {
	input.config.cpuManagerPolicy == "none"
	some option, _ in input.config.cpuManagerPolicyOptions
	fault := " while the CPU manager's policy is none"
}

faults contains [field, option, $", which {input.version} does not know", remedy, []] if {
	some [field, option, _] in given
	known := [name | some name, minors in stages[field]; minors[0] <= input.minor]
	not option in known
	remedy := $"Remove it.{kube.did_you_mean(option, known)}"
}

faults contains [field, option, $" while the gate {gate} is off", "Switch the gate on.", [$"gates.{gate}"]] if {
	some [field, option, _] in given
	minors := stages[field][option]
	stage := {1: "Alpha", 2: "Beta"}[count([minor | some minor in minors; minor <= input.minor])]
	gate := $"{gate_prefixes[field]}Policy{stage}Options"
	input.gates[gate] == false
}

faults contains [field, option, $` set to "{value}"`, `Write "true" or "false".`, []] if {
	some [field, option, value] in given
	stages[field][option]
	option != "max-allowable-numa-nodes"
	not regex.match(`^([01tTfF]|[tT]rue|TRUE|[fF]alse|FALSE)$`, value)
}

faults contains [field, "max-allowable-numa-nodes", $` set to "{value}"`, "Make it a whole number from 8.", []] if {
	some [field, "max-allowable-numa-nodes", value] in given
	not regex.match(`^\+?0*([89]|[1-9]\d+)$`, value)
}

faults contains ["cpuManagerPolicyOptions", option, $" beside {other}", "Keep one of the two.", []] if {
	some [option, other] in [
		["distribute-cpus-across-cores", "full-pcpus-only"],
		["distribute-cpus-across-cores", "distribute-cpus-across-numa"],
		["prefer-align-cpus-by-uncorecache", "distribute-cpus-across-cores"],
		["prefer-align-cpus-by-uncorecache", "distribute-cpus-across-numa"],
	]
	option in enabled
	other in enabled
}

faults contains ["cpuManagerPolicyOptions", "align-by-socket", fault, "Keep one of the two.", others] if {
	"align-by-socket" in enabled
	input.config.topologyManagerPolicy == "single-numa-node"
	fault := " while the topology manager's policy is single-numa-node"
	others := ["config.topologyManagerPolicy"]
}

enabled contains option if {
	some [_, option, value] in given
	lower(value) in {"1", "t", "true"}
}
