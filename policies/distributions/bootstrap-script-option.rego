# METADATA
# title: EKS's bootstrap.sh does not take this option
# description: |
#   `/etc/eks/bootstrap.sh` takes each option and its value as two words, and passes over any other word. The kubelet's
#   flags go into one quoted value of `--kubelet-extra-args`. It is an error where the script stops, and a warning where
#   the node starts without the setting.
# custom:
#   level: error
#   components: [eks]
#   triggers: [facts.bootstrapOptions]
package rules.bootstrap_script_option

findings contains {"message": message, "level": level, "blame": [["facts.bootstrapOptions", i]]} if {
	some i, option in input.facts.bootstrapOptions
	applies(option.cause)
	[level, problem, remedy] := verdicts(option.name, object.get(option, "value", ""))[option.cause]
	message := $"{problem}. {remedy}"
}

applies(cause) if cause != "runtime"

applies("runtime") if input.minor >= 24

verdicts(name, value) := {
	"unknown": ["warning", $"There is no option {name}: bootstrap.sh ignores it", hint(value)],
	"equals": ["warning", $"{name} is joined to its value by =: bootstrap.sh ignores it", "Part them with a space."],
	"kubelet-flag": [
		"warning",
		$"{name} is a flag of the kubelet: bootstrap.sh ignores it",
		"Put it inside the quotes of --kubelet-extra-args.",
	],
	"line-break": [
		"warning",
		$"The value of {name} has a line break: bootstrap.sh writes it into a unit, where that ends the assignment",
		"Write it on one line.",
	],
	"valueless": ["error", $"{name} has no value: bootstrap.sh stops", "Give it one, or remove it."],
	"runtime": ["error", $"{name} is {value}, which no image has from 1.24 on: bootstrap.sh stops", "Remove the option."],
}

hint(meant) := $"Did you mean {meant}?" if {
	meant != ""
} else := "Remove it."
