# Words and tests for the checks that a component makes when it starts.
package lib.startup

refusal(blame, problem, remedy) := {
	"blame": blame,
	"message": $"{problem}: {input.component} refuses to start. {remedy}",
}

# The blame for a flag's being there, whatever its value.
presence(flag) := ["written", flag]

value(flag) := input.flags[trim_prefix(flag, "--")]

# The field of the configuration at a dotted path. Unlike object.get, it does not read the rest.
field(path) := _field(split(path, "."))

_field([a]) := input.config[a]

_field([a, b]) := input.config[a][b]

_field([a, b, c]) := input.config[a][b][c]

_field([a, b, c, d]) := input.config[a][b][c][d]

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

# The finding with a fix that `--unsafe-fixes` applies.
mended(finding, edit) := object.union(finding, {"fix": {"safe": false, "edits": [edit]}})

# "a, b or c".
either(words) := regex.replace(concat(", ", words), `, ([^,]*)$`, " or $1")

# False for a text that is no URL. Written in place, the negation would be undefined for one.
has_scheme(text, scheme) if kube.url(text).scheme == scheme

# What keeps a URL from being an issuer of tokens.
issuer_fault(text) := "is not an https URL" if {
	is_string(text)
	not has_scheme(text, "https")
} else := "has a user name, a query or a fragment" if {
	input.minor >= 29
	url := kube.url(text)
	[url.user, url.query, url.fragment] != [false, "", ""]
}
