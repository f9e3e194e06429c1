# Words and tests for the checks that a component makes when it starts.
package lib.startup

refusal(blame, problem, remedy) := {
	"blame": blame,
	"message": $"{problem}: {input.component} refuses to start. {remedy}",
}

# The blame for a flag's being there, whatever its value.
presence(flag) := ["written", flag]

value(flag) := input.flags[trim_prefix(flag, "--")]

empty(flag) if value(flag) in {"", []}

# An unknown value counts as given.
given(flag) if {
	input.written[flag]
	not empty(flag)
}

# A finding for a flag that is given while its partner is not.
needs(flag, partner) := refusal(
	[presence(flag), partner],
	$"{flag} is set without {partner}",
	$"Set {partner}, or remove {flag}.",
) if {
	given(flag)
	empty(partner)
}

# Each later item of a list that equals an earlier one, as [later index, first index]. Unknown items equal nothing.
repeats(items) := {[later, indexes[0]] |
	some item in {item | some item in items; item != null}
	indexes := [i | some i, other in items; other == item]
	some later in array.slice(indexes, 1, count(indexes))
}

# What keeps a URL from being an issuer of tokens.
issuer_fault(text) := "is not an https URL" if {
	is_string(text)
	not kube.url(text).scheme == "https"
} else := "has a user name, a query or a fragment" if {
	input.minor >= 29
	url := kube.url(text)
	[url.user, url.query, url.fragment] != [false, "", ""]
}
