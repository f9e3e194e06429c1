# METADATA
# title: The affinity that a scheduler profile adds is malformed
# description: |
#   In `addedAffinity`, each of `matchExpressions` has a label for its `key`. `In` and `NotIn` take some `values`,
#   `Exists` and `DoesNotExist` none, and `Gt` and `Lt` one whole number.
# custom:
#   level: error
#   components: [kube-scheduler]
#   since: 20
#   triggers: [config.profiles]
package rules.invalid_scheduler_affinity

import data.lib.document
import data.lib.startup

expressions[array.concat(at, path)] := expression if {
	some i, profile in input.config.profiles
	some j, entry in profile.pluginConfig
	entry.name == "NodeAffinity"
	at := ["config.profiles", i, "pluginConfig", j, "args", "addedAffinity"]
	walk(entry.args.addedAffinity, [path, expression])
	path[count(path) - 2] == "matchExpressions"
}

operators := ["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"]

findings contains document.required(at, expression, key, "A match expression") if {
	some at, expression in expressions
	some key in ["key", "operator"]
}

findings contains document.one_of(at, expression, "operator", operators) if some at, expression in expressions

findings contains startup.refusal([[at, "key"]], $"key \"{expression.key}\" is not a label", "Give its name.") if {
	some at, expression in expressions
	expression.key != ""
	kube.is_qualified_name(expression.key) == false
}

findings contains startup.refusal(
	[[at, "operator"], [at, "values"]],
	$"The values do not suit the operator {expression.operator}",
	$"Give {wanted}.",
) if {
	some at, expression in expressions
	wanted := lacking(expression.operator, object.get(expression, "values", []))
}

lacking(operator, values) := "at least one" if {
	operator in {"In", "NotIn"}
	values == []
} else := "none" if {
	operator in {"Exists", "DoesNotExist"}
	values != []
} else := "one whole number" if {
	operator in {"Gt", "Lt"}
	not regex.match(`^[-+]?\d+$`, concat(",", values))
}
