# METADATA
# description: What a distribution does with a setting that it does not take.
package lib.distribution

level(fact) := "error" if {
	fact.cause == "refused"
} else := "warning"

outcomes := {
	"refused": "refuses it",
	"maybe-refused": "may refuse it",
	"dropped": "ignores it",
	"pruned": "drops it, or refuses it from a strict client such as kubectl",
	"maybe-dropped": "may ignore it",
}

outcome(fact) := $"{fact.by} {outcomes[fact.cause]}"

suggestion(fact) := object.get(fact, "suggestion", "")
