# Checks on the CEL expressions in the API server's files.
package lib.expression

import data.lib.startup

# A finding for an expression that the API server cannot compile. `result` is "bool" or "any".
fault(at, item, key, variable, result) := startup.refusal([[at, key]], problem, remedy) if {
	item[key] != ""
	[cause, remedy] := _refusal(kube.cel_verdict(item[key], variable, result, input.minor), variable)
	problem := $"The CEL in {key} does not compile ({cause})"
}

_refusal(verdict, variable) := [verdict.problem, _remedy(verdict, variable)] if {
	verdict.problem != ""
} else := [[$"it needs the feature gate {gate}", "Turn the gate on, or change the expression."] |
	some gate in verdict.gates
	input.gates[gate] == false
][0]

_remedy(verdict, variable) := $"As written, it needs Kubernetes 1.{verdict.since}." if {
	verdict.since > 0
} else := "Wrap the claim in dyn()." if {
	contains(verdict.problem, "range of a comprehension")
	variable == "claims"
} else := "Give the claim a type, as in string(claims.sub)." if {
	regex.match(`'any'|google\.protobuf\.Any`, verdict.problem)
} else := "Compare it with true." if {
	contains(verdict.problem, "no fixed type")
} else := $"Correct the expression; its only variable is {variable}."
