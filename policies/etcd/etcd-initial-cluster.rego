# METADATA
# title: etcd's list of first members is malformed, or does not fit this member
# description: |
#   `--initial-cluster` lists `NAME=URL` for each peer URL of each member. It must hold this member's `--name`, and in
#   a new cluster the URLs under that name must be those of `--initial-advertise-peer-urls`, once host names are
#   resolved. A member that has its data already does not read the list, so the fault shows when a machine is
#   set up or replaced.
# custom:
#   level: error
#   components: [etcd]
#   triggers: [--initial-cluster, --initial-advertise-peer-urls, --name, --listen-peer-urls, --initial-cluster-state]
package rules.etcd_initial_cluster

import data.lib.etcd
import data.lib.startup

# The list is read, and is not one that etcd replaces with its own name and URLs.
static if {
	not etcd.proxy
	not input.flags["force-new-cluster"]
	not discovers
	not derived
}

discovers if {
	some flag in ["--discovery", "--discovery-srv", "--discovery-srv-name", "--discovery-endpoints"]
	startup.given(flag)
}

derived if {
	input.flags["initial-cluster"] == "default=http://localhost:2380"
	not input.flags.name == "default"
}

bootstrap(blame, problem, remedy) := {
	"blame": blame,
	"message": $"{problem}: etcd refuses to start unless it has its data already. {remedy}",
}

caution(blame, message) := {"level": "warning", "blame": blame, "message": message}

malformed := [item_fault(member) | some member in etcd.listed]

item_fault(member) := [member.name, "is not NAME=URL", "Give each URL its member's name, and each name a URL."] if {
	member.url == ""
} else := array.concat([member.url], etcd.url_fault(member.url))

findings contains bootstrap(["--initial-cluster"], $"\"{item}\" in --initial-cluster {problem}", remedy) if {
	static
	[item, problem, remedy] := malformed[0]
}

findings contains bootstrap(["--name", "--initial-cluster"], problem, remedy) if {
	well_formed
	is_string(input.flags["initial-cluster"])
	name := input.flags.name
	not name in names
	problem := $"--name is \"{name}\", and --initial-cluster has no member of that name"
	remedy := name_remedy(name)
}

findings contains bootstrap(["--initial-cluster"], $"--initial-cluster has {url} twice", "Give each its own URL.") if {
	well_formed
	urls := [member.url | some member in etcd.listed]
	some [later, _] in kube.repeats(urls)
	url := urls[later]
}

findings contains bootstrap(mismatch_blame, mismatch, "Give both the same URLs.") if {
	compared
	not detects_address
	surely_differ
}

findings contains caution(mismatch_blame, message) if {
	compared
	not detects_address
	not surely_differ
	some one in only(ours, advertised)
	some other in only(advertised, ours)
	[one.kind, other.kind] == ["name", "name"]
	split(one.host, ".")[0] != split(other.host, ".")[0]
	message := $"{mismatch}: a new member starts only if both resolve to one address. Give both the same URLs."
}

findings contains caution(blame, message) if {
	compared
	detects_address
	every url in ours {
		etcd.relative(etcd.endpoint(url))
	}
	blame := ["--listen-peer-urls", "--initial-advertise-peer-urls", "--initial-cluster", "--name"]
	message := concat(" ", [
		"--listen-peer-urls has 0.0.0.0, so etcd advertises the address of its default route, which --initial-cluster",
		"lacks: with such a route, a new member refuses to start. Set --initial-advertise-peer-urls, and list it.",
	])
}

findings contains caution(["--initial-cluster"], $"--initial-cluster has {oddity}") if well_formed

findings contains caution(["--initial-cluster-state", "--initial-cluster"], message) if {
	well_formed
	input.flags["initial-cluster-state"] == "existing"
	etcd.others == []
	message := concat(" ", [
		"--initial-cluster-state is existing, and --initial-cluster has no other member to join:",
		"etcd starts only if it has its data already. Use new, or list the other members.",
	])
}

well_formed if {
	static
	count(malformed) == 0
}

names contains member.name if some member in etcd.listed

name_remedy(name) := "Remove the space around the name in the list." if {
	name in {trim_space(other) | some other in names}
} else := $"Use one of {concat(", ", names)}, or add this member to the list." if {
	count(names) > 0
} else := "Add this member to the list."

ours contains member.url if {
	some member in etcd.listed
	member.name == input.flags.name
}

advertised contains url if some url in input.flags["initial-advertise-peer-urls"]

# etcd advertises the address of the default route in place of the default URL.
detects_address if {
	advertised == {"http://localhost:2380"}
	some url in etcd.own("--listen-peer-urls")
	url.host == "0.0.0.0"
}

compared if {
	well_formed
	input.flags["initial-cluster-state"] == "new"
	count(ours) > 0
	count(advertised) > 0
	every url in advertised {
		not etcd.url_fault(url)
	}
}

mismatch_blame := ["--initial-advertise-peer-urls", "--initial-cluster", "--name", "--initial-cluster-state"]

mismatch := concat(" ", [
	$"--initial-advertise-peer-urls is {concat(",", advertised)},",
	$"and --initial-cluster has {concat(",", ours)} for {input.flags.name}",
])

only(these, those) := [etcd.endpoint(url) | some url in (these - those)]

surely_differ if count(ours) != count(advertised)

surely_differ if {
	some url in only(ours, advertised)
	every other in only(advertised, ours) {
		not may_resolve_alike(url, other)
	}
}

surely_differ if {
	some member in etcd.others
	member.url in (advertised - ours)
}

may_resolve_alike(one, other) if {
	[one.scheme, one.port] == [other.scheme, other.port]

	# etcd never resolves localhost.
	not "localhost" in {kube.url(one.text).hostname, kube.url(other.text).hostname}
	may_be_one_host(one, other)
}

may_be_one_host(one, other) if "name" in {one.kind, other.kind}

may_be_one_host(one, other) if one.host == other.host

peers := [object.union(etcd.endpoint(member.url), {"name": member.name}) | some member in etcd.listed]

ports_of(flag) := {url.port | some url in etcd.own(flag)}

oddity := $"a space around the name \"{spaced[0]}\", so that member does not find itself. Remove it." if {
	spaced := [member.name | some member in etcd.others; member.name != trim_space(member.name)]
	count(spaced) > 0
} else := $"{lost[0].text} for {lost[0].name}, where other machines cannot reach it. Give its address." if {
	count(names) > 1
	reachable := {peer.name | some peer in peers; not etcd.relative(peer)}
	count(reachable) > 0
	lost := [peer | some peer in peers; not peer.name in reachable]
	count(lost) > 0
} else := $"the name {twice[0]} for two hosts, which makes them one member. Give each its own name." if {
	count(advertised) == 1
	twice := [member.name |
		some member in etcd.others
		count({peer.host | some peer in peers; peer.name == member.name}) > 1
	]
	count(twice) > 0
} else := $"{astray[0].text} for {astray[0].name}, at this member's port for clients. Give its peer port." if {
	ports := ports_of("--listen-client-urls") - ports_of("--listen-peer-urls")
	astray := [peer | some peer in peers; peer.name != input.flags.name; peer.port in ports]
	count(astray) > 0
} else := "both http and https members, and each must listen with the scheme that it has here. Use one." if {
	count({schemes | some name in names; schemes := {peer.scheme | some peer in peers; peer.name == name}}) > 1
	count(peers) == count(etcd.listed)
}
