# METADATA
# description: Words for a name that the target lacks, from the keys that all such facts share.
package lib.names

# The component, or its command.
program := input.command if {
	input.command
} else := input.component

refused := $"{program} refuses to start"

# When a removed name went. The catalog dates the oldest removals only roughly.
gone(fact) := $"was removed in 1.{fact.since}" if {
	fact.exact
} else := $"was removed by 1.{fact.since}"

# Completes a sentence whose subject is the name.
absence(fact) := gone(fact) if {
	fact.cause == "removed"
} else := $"does not exist until 1.{fact.since}" if {
	fact.cause == "future"
} else := "does not exist"

# A sentence to append, with the space before it.
hint(fact, prefix) := $" Did you mean {prefix}{fact.suggestion}?" if {
	fact.suggestion != ""
} else := ""

removal(fact) := $", and goes in 1.{fact.removal}" if {
	fact.removal > input.minor
} else := ""

# A fix that corrects a misspelling, if only one name is near it.
respelling(fact, at, prefix) := {"safe": false, "edits": [edit |
	fact.sure
	edit := {"op": "rename", "setting": at, "to": $"{prefix}{fact.suggestion}"}
]}

removing(at, safe) := {"safe": safe, "edits": [{"op": "remove", "setting": at}]}

# The flag that is the same setting as an old one, under a name with fewer words.
# Another replacement takes other values.
successor(flag) := name if {
	graduated := {trim_prefix(flag.name, "experimental-")} & object.keys(input.flags)
	some name in (({flag.replacement} | graduated) - {flag.name})
	[old, new] := [split(flag.name, "-"), split(name, "-")]
	count(new) > 1
	new[count(new) - 1] == old[count(old) - 1]
	every word in new {
		word in old
	}
} else := flag.replacement if {
	flag.name == $"experimental-{flag.replacement}"
}

# A fix that renames a flag, or removes it if its successor is given too.
succeeding(at, name) := removing(at, false) if {
	input.written[$"--{name}"]
} else := {"safe": true, "edits": [{"op": "rename", "setting": at, "to": $"--{name}"}]}
