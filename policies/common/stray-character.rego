# METADATA
# title: A flag's value holds a character that was not meant to be part of it
# description: |
#   A flag's value is all that follows the first `=`, so `--flag==/path` names a relative path that starts with `=`.
#   Nothing expands a `~` there, or takes away typographic quotes, a space or the comma after a path. It is an error
#   where the component must read the file.
# custom:
#   level: error
#   triggers: [facts.strayCharacters]
package rules.stray_character

import data.lib.names
import data.lib.startup

findings contains {"message": message, "level": level, "blame": [["facts.strayCharacters", i]]} if {
	some i, flag in input.facts.strayCharacters
	not harmless(flag)
	[problem, remedy] := causes[flag.cause]
	[level, outcome] := verdict(flag)
	message := $"The value {json.marshal(flag.value)} of --{flag.name} {problem}{outcome}. {remedy}."
}

causes := {
	"equals": ["starts with =", "Remove that character"],
	"tilde": ["starts with a ~ that nothing expands", "Write the whole path"],
	"empty-quotes": ["is two quotes that no shell removes, and is not empty", "Remove them"],
	"curly-quotes": ["has typographic quotes as a part of it", "Remove them"],
	"space": ["has a space at one end as a part of it", "Remove the space"],
	"comma": ["ends in a comma", "Remove it"],
}

# Most lists are trimmed by whatever reads them, and the rest have rules of their own.
harmless(flag) if {
	flag.cause == "space"
	not regex.match(`^\s*/`, flag.value)
	not regex.match(`^(api-audiences|oidc-(client-id|.*-claim)|requestheader-allowed-names)$`, flag.name)
}

# A prefix may be any text.
harmless(flag) if {
	flag.cause == "equals"
	endswith(flag.name, "-prefix")
}

verdict(flag) := ["error", $", so the file is not found: {names.refused}"] if {
	is_read(flag)
} else := ["warning", ""]

is_read(flag) if flag.name in {"config", "config-file"}

is_read(flag) if {
	not is_bootstrapped(flag)
	some file in input.facts.files
	[file.path, file.use] == [flag.value, "read"]
}

# The kubelet then writes one of the two files, and reads the other only until it has.
is_bootstrapped(flag) if {
	endswith(flag.name, "kubeconfig")
	startup.given("--bootstrap-kubeconfig")
}
