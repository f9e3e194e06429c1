# METADATA
# title: A taint for the node is malformed
# description: |
#   A taint has a key, an optional value and one of three effects. In `--register-with-taints` it reads
#   `KEY=VALUE:EFFECT` or `KEY:EFFECT`, with commas between taints. No two may share both key and effect.
# custom:
#   level: error
#   components: [kubelet]
#   triggers: [--register-with-taints, config.registerWithTaints]
package rules.node_taints

import data.lib.node
import data.lib.startup

flag := "--register-with-taints"

findings contains finding if {
	some i, text in texts
	not removal(text)
	problem := $`{flag} cannot hold the taint "{text}"`
	finding := outcome(tolerated_text(text), [flag], problem, text_fault(i, text))
}

findings contains finding if {
	not input.written[flag]
	some i, taint in input.config.registerWithTaints
	[field, remedy] := fault(taint, array.slice(input.config.registerWithTaints, 0, i))
	problem := $"A taint in registerWithTaints has a bad {field}"
	finding := outcome(tolerated(taint), [["config.registerWithTaints", i, field]], problem, remedy)
}

outcome(false, blame, problem, remedy) := startup.refusal(blame, problem, remedy)

outcome(true, blame, problem, remedy) := node.unregistered(blame, problem, remedy)

# The kubelet leaves it to the API server to refuse a taint that is repeated or has no effect.
tolerated(taint) if {
	not fault(object.union(taint, {"effect": "NoSchedule"}), [])
	object.get(taint, "effect", "") in (effects | {""})
} else := false

tolerated_text(text) if {
	input.minor < 23
	well_formed(text)
} else := false

well_formed(text) if kube.is_qualified_name(text)

well_formed(text) if {
	taint := parsed(text)
	not fault(taint, [])
}

removal(text) if {
	input.minor >= 23
	endswith(text, "-")
}

effects := {"NoSchedule", "PreferNoSchedule", "NoExecute"}

texts := split(input.flags["register-with-taints"], ",") if input.flags["register-with-taints"] != ""

parsed(text) := {"key": key, "value": value, "effect": effect} if {
	[[_, key, value, effect]] := regex.find_all_string_submatch_n(`^([^=:]*)(?:=([^=:]*))?:([^:]*)$`, text, 1)
}

text_fault(i, text) := fault(parsed(text), [parsed(other) | some other in array.slice(texts, 0, i)])[1]

text_fault(_, text) := "Write KEY=VALUE:EFFECT or KEY:EFFECT." if not parsed(text)

fault(taint, earlier) := ["key", "Write the key as NAME or DOMAIN/NAME."] if {
	kube.is_qualified_name(object.get(taint, "key", "")) == false
} else := ["value", "Write the value with up to 63 letters and digits, and - _ . between them."] if {
	kube.is_label_value(taint.value) == false
} else := ["effect", "Make the effect NoSchedule, PreferNoSchedule or NoExecute."] if {
	not object.get(taint, "effect", "") in effects
} else := ["timeAdded", "Remove it."] if {
	taint.timeAdded
} else := ["key", "An earlier taint has the same key and effect; remove one."] if {
	some other in earlier
	[other.key, other.effect] == [taint.key, taint.effect]
}
