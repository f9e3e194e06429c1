# METADATA
# description: Checks the numbers and durations in a configuration against their limits.
package lib.bounds

import data.lib.startup

# `limits` maps the dotted path of a field to its `min` and `max`, or to what it must be `above`.
findings(limits) := {finding |
	some field, limit in limits
	value := startup.field(field)
	_breaks(_amount(value), limit)
	problem := $"\{config.{field}} is {value}"
	finding := startup.refusal([$"config.{field}"], problem, $"Make it {_wanted(limit)}.")
}

outside(number, low, _) if number < low

outside(number, _, high) if number > high

_amount(value) := value if is_number(value)

_amount(value) := kube.duration(value)

_breaks(amount, limit) if amount < _amount(limit.min)

_breaks(amount, limit) if amount > _amount(limit.max)

_breaks(amount, limit) if amount <= _amount(limit.above)

_wanted(limit) := concat(" and ", [$"{words} {bound}" |
	some [key, words] in [["above", "more than"], ["min", "at least"], ["max", "at most"]]
	bound := limit[key]
])
