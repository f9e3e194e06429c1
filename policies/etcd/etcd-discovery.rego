# METADATA
# title: etcd is told to find its peers in two ways, or in half of one
# description: |
#   A member finds the others by `--initial-cluster`, `--discovery`, `--discovery-srv`, or `--discovery-endpoints` with
#   `--discovery-token`. It takes only one of these, even when it has its data already.
# custom:
#   level: error
#   components: [etcd]
#   triggers: [--discovery*]
package rules.etcd_discovery

import data.lib.etcd
import data.lib.startup

ways := [flag |
	some flag in ["--discovery", "--discovery-srv", "--discovery-endpoints", "--initial-cluster"]
	startup.given(flag)
	not dropped(flag)
]

dropped("--initial-cluster") if {
	etcd.from_file
	input.flags["initial-cluster"] == "default=http://localhost:2380"
}

both(one, other, remedy) := startup.refusal(
	[startup.presence(one), startup.presence(other)],
	$"{one} and {other} are both set",
	remedy,
)

findings contains both(ways[0], ways[1], "Keep one way to find the other members.")

findings contains both("--discovery-proxy", given[0], "Remove it: it is for version 2 of the discovery service.") if {
	startup.given("--discovery-proxy")
	given := [flag |
		some key in ["endpoints", "token", "cert", "key", "cacert", "user", "password"]
		flag := $"--discovery-{key}"
		startup.given(flag)
	]
}

findings contains startup.needs("--discovery-token", "--discovery-endpoints")

findings contains startup.needs("--discovery-endpoints", "--discovery-token")

findings contains startup.refusal([["--discovery-endpoints", i]], problem, "Remove the stray comma.") if {
	some i, address in input.flags["discovery-endpoints"]
	trim_space(address) == ""
	problem := "--discovery-endpoints has an empty item"
}

findings contains startup.needs("--discovery-srv-name", "--discovery-srv") if {
	ways == []
	not etcd.from_file
}

findings contains {"level": "warning", "blame": blame, "message": message} if {
	ways == ["--discovery"]
	input.flags["initial-cluster-state"] == "existing"
	blame := ["--initial-cluster-state", startup.presence("--discovery")]
	message := concat(" ", [
		"--initial-cluster-state is existing, and --discovery is only for a new",
		"cluster: etcd starts only if it has its data already. List the members in --initial-cluster instead.",
	])
}

findings contains startup.refusal(["--discovery-fallback"], problem, "Remove it.") if {
	etcd.minor >= 6
	not etcd.from_file
	input.flags["discovery-fallback"] == "proxy"
	problem := "--discovery-fallback is proxy, and the proxy went in etcd 3.6"
}
