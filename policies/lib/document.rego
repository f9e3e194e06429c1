# Checks on an object of a document. `at` is the object's setting, and a key that is absent counts as empty.
package lib.document

import data.lib.bounds
import data.lib.startup

filled(item, key) if not object.get(item, key, null) in {null, "", []}

required(at, item, key, owner) := startup.refusal([[at, key]], $"{owner} has no {key}", $"Set {key}.") if {
	is_object(item)
	not filled(item, key)
}

# A finding for a word at `setting` that is not allowed, with a fix if it is a near miss.
choice(setting, name, value, allowed) := _respelt(finding, setting, value, allowed) if {
	is_string(value)
	not value in allowed
	finding := startup.refusal([setting], $"{name} cannot be \"{value}\"", $"Use {startup.either(allowed)}.")
}

_respelt(finding, setting, value, allowed) := startup.mended(finding, edit) if {
	edit := {"op": "set", "setting": setting, "value": kube.suggest(value, allowed)}
} else := finding

one_of(at, item, key, allowed) := choice([at, key], key, item[key], allowed) if item[key] != ""

within(at, item, key, [low, high]) := startup.refusal([[at, key]], $"{key} is {value}", remedy) if {
	value := item[key]
	is_number(value)
	bounds.outside(value, low, high)
	remedy := $"Use a value from {low} to {high}."
}

at_least(at, item, key, low) := startup.refusal([[at, key]], $"{key} is {value}", $"Use {low} or more.") if {
	value := item[key]
	is_number(value)
	value < low
}

# A finding for a number that must be above zero, and has no default.
positive(at, item, key) := startup.refusal([[at, key]], $"{key} is not above zero", "Set it to 1 or more.") if {
	object.get(item, key, 0) <= 0
}

at_most(at, item, key, limit) := startup.refusal([[at, key]], problem, $"Keep at most {limit}.") if {
	count(item[key]) > limit
	problem := $"{key} has {count(item[key])} items"
}

excludes(at, item, key, other) := startup.refusal(blame, $"{key} is set beside {other}", "Remove one of them.") if {
	filled(item, key)
	filled(item, other)
	blame := [[at, key], [at, other]]
}

absolute(at, item, key) := startup.refusal([[at, key]], $"{key} is a relative path", "Give an absolute one.") if {
	regex.match(`^[^/]`, item[key])
}

# Findings for the objects of the list at `at` that have the same value of a key as an earlier one.
repeated(at, items, key) := {finding |
	values := [known(item, key) | some item in items]
	some [later, first] in kube.repeats(values)
	problem := $"The {key} \"{values[later]}\" is used twice"
	finding := startup.refusal([[at, later, key], [at, first, key]], problem, "Change or remove one.")
}

# Findings for the items of a list of strings that equal an earlier one.
listed_twice(at, item, key) := {finding |
	some [later, first] in kube.repeats(item[key])
	problem := $"{key} lists \"{item[key][later]}\" twice"
	finding := startup.refusal([[at, key, later], [at, key, first]], problem, "Remove one.")
}

known(item, key) := item[key] if {
	filled(item, key)
} else := null
