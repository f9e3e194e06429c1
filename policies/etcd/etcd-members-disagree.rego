# METADATA
# title: The members of one etcd cluster disagree
# description: |
#   A new member derives the cluster's identity from `--initial-cluster-token` and the URLs in `--initial-cluster`.
#   Members that differ in either turn each other away with "cluster ID mismatch". One that is added later needs
#   `--initial-cluster-state=existing`. Members that have their data already keep the identity that is stored in it.
# custom:
#   level: warning
#   components: [etcd]
#   triggers: [--initial-cluster]
package rules.etcd_members_disagree

import data.lib.etcd

urls(members) := {member.url | some member in members}

ours := urls(etcd.listed)

# The new members that this one lists, by their name and at a URL that they advertise.
fellows[i] := other.flags if {
	input.flags["initial-cluster-state"] == "new"
	some i, other in input.cluster.etcd
	other.flags["initial-cluster-state"] == "new"
	some member in etcd.others
	member.name == other.flags.name
	member.url in other.flags["initial-advertise-peer-urls"]
}

identity(flags) := [flags["initial-cluster-token"], urls(etcd.members(flags["initial-cluster"]))]

own := [input.flags["initial-cluster-token"], ours]

agreeing contains flags.name if {
	some flags in fellows
	identity(flags) == own
}

# Where the tree describes a member twice, one description that agrees is enough.
differing[i] := flags if {
	some i, flags in fellows
	identity(flags) != own
	not flags.name in agreeing
}

# Of two against one, it is the one that is wrong.
first := min(object.keys(differing)) if count(agreeing) < count(differing)

findings contains {"blame": [flag, ["cluster.etcd", first, "flags", trim_prefix(flag, "--")]], "message": message} if {
	[flag, problem] := difference(differing[first])
	message := $"{flag} {problem}: new members that differ in it refuse each other. Give all the same."
}

findings contains {"blame": ["--name", ["cluster.etcd", twins[0], "flags", "name"]], "message": message} if {
	alike := {i: other.flags.name |
		some i, other in input.cluster.etcd
		other.flags["initial-cluster"] == input.flags["initial-cluster"]
	}
	wanted := {member.name | some member in etcd.others}
	count(alike) == count(wanted)
	twins := [i | some i, name in alike; name == input.flags.name]
	absent := wanted - {name | some name in alike}
	count(absent) < count(wanted)
	message := concat(" ", [
		$"--name is {input.flags.name} for two members, and none is {min(absent)}.",
		"Give each member its own name and URLs.",
	])
}

difference(other) := ["--initial-cluster-token", $"is not that of the member {other.name}"] if {
	other["initial-cluster-token"] != own[0]
} else := ["--initial-cluster", $"has {url}, which the member {other.name} does not list"] if {
	url := min(ours - identity(other)[1])
} else := ["--initial-cluster", $"lacks {min(identity(other)[1] - ours)}, which the member {other.name} lists"]
