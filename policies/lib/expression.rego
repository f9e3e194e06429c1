# Checks on the CEL expressions in the API server's files.
package lib.expression

import data.lib.startup

# A finding for an expression that the API server cannot compile. `result` is "bool" or "any".
fault(at, item, key, variable, result) := startup.refusal([[at, key]], problem, remedy) if {
	item[key] != ""
	cause := _cause(item[key], variable, result)
	problem := $"The CEL in {key} does not compile ({cause})"
	remedy := _remedy(cause, variable)
}

_cause(text, variable, result) := problem if {
	problem := kube.cel_problem(text, variable, result)
	problem != ""
} else := [cause |
	some name in kube.cel_uses(text)
	some minor, names in _arrivals(variable)
	input.minor < minor
	name in names
	cause := $"{trim_prefix(name, ".")} needs Kubernetes 1.{minor}"
][0]

_arrivals(variable) := {
	30: {"ip()", "isIP()", "cidr()", "isCIDR()"},
	_selectors_since: {name | variable == "request"; some name in [".fieldSelector", ".labelSelector"]},
	33: {"semver()", "isSemver()"},
	34: {"sort()", "distinct()", "flatten()", "slice()"},
}

_remedy(cause, variable) := "Wrap the claim in dyn()." if {
	contains(cause, "range of a comprehension")
	variable == "claims"
} else := "Compare it with true." if {
	contains(cause, "no fixed type")
} else := $"Correct the expression; its only variable is {variable}."

# In 1.31 they are behind a gate that is off by default.
_selectors_since := 32 if {
	input.gates.AuthorizeWithSelectors == false
} else := 31
