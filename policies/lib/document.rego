# Checks on an object of a document. `at` is the object's setting, and a key that is absent counts as empty.
package lib.document

import data.lib.startup

filled(item, key) if not object.get(item, key, null) in {null, "", []}

required(at, item, key, owner) := startup.refusal([[at, key]], $"{owner} has no {key}", $"Set {key}.") if {
	is_object(item)
	not filled(item, key)
}

one_of(at, item, key, allowed) := startup.refusal(
	[[at, key]],
	$"{key} is \"{value}\", which is not one of {concat(", ", allowed)}",
	$"Use one of those.{kube.did_you_mean(value, allowed)}",
) if {
	value := item[key]
	is_string(value)
	value != ""
	not value in allowed
}

within(at, item, key, [low, high]) := startup.refusal(
	[[at, key]],
	$"{key} is {value}",
	$"Use a value from {low} to {high}.",
) if {
	value := item[key]
	is_number(value)
	true in {value < low, value > high}
}

at_least(at, item, key, low) := startup.refusal([[at, key]], $"{key} is {value}", $"Use {low} or more.") if {
	value := item[key]
	is_number(value)
	value < low
}

excludes(at, item, key, other) := startup.refusal(
	[[at, key], [at, other]],
	$"{key} is set beside {other}",
	"Remove one of them.",
) if {
	filled(item, key)
	filled(item, other)
}

# Findings for the objects of the list at `at` that have the same value of a key as an earlier one.
repeated(at, items, key) := {finding |
	values := [known(item, key) | some item in items]
	some [later, first] in startup.repeats(values)
	problem := $"The {key} \"{values[later]}\" is used twice"
	finding := startup.refusal([[at, later, key], [at, first, key]], problem, "Change or remove one.")
}

known(item, key) := item[key] if {
	filled(item, key)
} else := null

fields(item) := item if {
	is_object(item)
} else := {}

# A finding for an expression that the API server cannot compile.
expression(at, item, key, variable, result) := startup.refusal(
	[[at, key]],
	$"The CEL in {key} does not compile ({problem})",
	$"Correct the expression; its only variable is {variable}.",
) if {
	item[key] != ""
	problem := kube.cel_problem(item[key], variable, result)
	problem != ""
}

absolute(at, item, key) := startup.refusal([[at, key]], $"{key} is a relative path", "Give an absolute one.") if {
	regex.match(`^[^/]`, item[key])
}

at_most(at, item, key, limit) := startup.refusal(
	[[at, key]],
	$"{key} has {count(item[key])} items",
	$"Keep at most {limit}.",
) if {
	count(item[key]) > limit
}
