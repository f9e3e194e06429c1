# METADATA
# description: Words for a name that the target lacks, from the keys that all such facts share.
package lib.names

# The component, or its command.
program := input.command if {
	input.command != ""
} else := input.component

refused := $"{program} refuses to start"

# A minor of the component's own product, and the one that it is checked for.
release(minor) := $"etcd 3.{minor}" if {
	input.component == "etcd"
} else := $"1.{minor}"

target := release(input.release.minor)

# A sentence to append, if the launcher chooses etcd's version.
shipped := $" {input.launcher} runs {target} with Kubernetes {input.version}." if {
	input.release.origin == "shipped"
} else := ""

# When a removed name went. The catalog dates the oldest removals only roughly.
gone(fact) := $"was removed in {release(fact.since)}" if {
	fact.exact
} else := $"was removed by {release(fact.since)}"

# Completes a sentence whose subject is the name.
absence(fact) := gone(fact) if {
	fact.cause == "removed"
} else := $"does not exist until {release(fact.since)}.{fact.patch}" if {
	fact.patch
} else := $"does not exist until {release(fact.since)}" if {
	fact.cause == "future"
} else := "does not exist"

# A sentence to append, with the space before it.
hint(fact, prefix) := $" Did you mean {prefix}{fact.suggestion}?" if {
	fact.suggestion != ""
} else := ""

removal(fact) := $", and goes in {release(fact.removal)}" if {
	fact.removal > input.release.minor
} else := ""

# What to do about a name that comes later.
waiting(fact) := $"Remove it, or move to {target}.{fact.patch} or later." if {
	fact.patch
} else := $"Remove it while you run {target}."

# What to do about one of etcd's settings whose place a gate takes.
gating(fact) := $"Set the gate {fact.gate} in --feature-gates instead." if fact.gate != ""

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
