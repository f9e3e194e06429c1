# METADATA
# description: Checks the numbers and durations in a configuration against their limits.
package lib.bounds

# `limits` maps the dotted path of a field to its `min` and `max`, or to what it must be `above`.
findings(limits) := {finding |
	some field, limit in limits
	value := object.get(input.config, split(field, "."), null)
	_breaks(_amount(value), limit)
	finding := {
		"message": $"\{config.{field}} is {value}, so {input.component} refuses to start. Make it {_wanted(limit)}.",
		"blame": [$"config.{field}"],
	}
}

_amount(value) := value if is_number(value)

_amount(value) := kube.duration(value)

_breaks(amount, limit) if amount < _amount(limit.min)

_breaks(amount, limit) if amount > _amount(limit.max)

_breaks(amount, limit) if amount <= _amount(limit.above)

_wanted(limit) := concat(" and ", [$"{words} {bound}" |
	some [key, words] in [["above", "more than"], ["min", "at least"], ["max", "at most"]]
	bound := limit[key]
])
