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

findings contains finding if {
	some i, text in texts
	not endswith(text, "-")
	problem := text_fault(i, text)
	finding := {
		"message": $`--register-with-taints cannot hold the taint "{text}", so kubelet refuses to start. {problem}`,
		"blame": ["--register-with-taints"],
	}
}

findings contains finding if {
	not input.written["--register-with-taints"]
	some i, taint in input.config.registerWithTaints
	[field, remedy] := fault(taint, array.slice(input.config.registerWithTaints, 0, i))
	finding := {
		"message": $"A taint in registerWithTaints has a bad {field}, so kubelet cannot register the node. {remedy}",
		"blame": [["config.registerWithTaints", i, field]],
	}
}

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
	not object.get(taint, "effect", "") in {"NoSchedule", "PreferNoSchedule", "NoExecute"}
} else := ["timeAdded", "Remove it."] if {
	taint.timeAdded
} else := ["key", "An earlier taint has the same key and effect; remove one."] if {
	some other in earlier
	[other.key, other.effect] == [taint.key, taint.effect]
}
