# METADATA
# title: An argument is neither a flag nor a flag's value
# description: |
#   The components take flags only. A boolean flag never takes the next word, so in `--fail-swap-on false` the word
#   `false` is left over. Before 1.19 the control plane passed over such words, and the flag stayed true.
# custom:
#   level: error
#   triggers: [facts.strayArgs]
package rules.stray_argument

import data.lib.names

findings contains finding if {
	some i, arg in input.facts.strayArgs
	not harmless(arg)
	at := ["facts.strayArgs", i]
	[problem, remedy] := words(arg)
	[level, effect] := outcome(arg)
	finding := {
		"message": $"{problem}: {effect}. {remedy}",
		"level": level,
		"blame": [at],
		"fix": {"safe": level == "error", "edits": edits(arg, at)},
	}
}

outcome(arg) := ["warning", $"{names.program} ignores it"] if {
	ignored(arg)
} else := ["error", names.refused]

ignored(_) if {
	input.minor < 19
	not input.component in {"kubelet", "kube-proxy", "kubeadm", "etcd"}
}

ignored(arg) if {
	arg.counted == false
	input.command != "kubeadm upgrade apply"
}

harmless(arg) if {
	arg.cause == "empty"
	not input.component in {"kubelet", "etcd"}
	not arg.counted
	[input.component, input.minor < 19] != ["kube-proxy", true]
}

words(arg) := ["An argument is empty", "Remove it."] if {
	arg.cause == "empty"
} else := ["A backslash makes an argument of the space after it", "Remove the backslash, or end the line with it."] if {
	arg.value == " "
} else := [$"No shell reads this line, so \"{arg.value}\" is an argument", "Have a shell run the command."] if {
	arg.cause == "operator"
} else := [$"A backslash makes the space before --{arg.flag} a part of it", "Remove the backslash."] if {
	startswith(arg.value, " --")
	arg.cause == "dashes"
} else := [$"\"{arg.value}\" does not start with two plain dashes", $"Write --{arg.flag}."] if {
	arg.cause == "dashes"
} else := [$"--{arg.flag} does not take the next word, so \"{arg.value}\" is a stray argument", remedy] if {
	arg.cause == "detached"
	remedy := $"Write --{arg.flag}={arg.value}."
} else := [$"\"{arg.value}\", after --{arg.flag}, is a stray argument", remedy] if {
	arg.flag != ""
	remedy := "If it is a part of that flag's value, remove the space or quote the value."
} else := [$"\"{arg.value}\" is a stray argument", "Remove it."]

edits(arg, at) := [{"op": "set", "setting": at, "value": arg.value}] if {
	arg.cause == "detached"
	lower(arg.value) in {"true", "false", "0", "1"}
} else := []
