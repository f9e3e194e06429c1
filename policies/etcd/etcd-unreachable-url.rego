# METADATA
# title: etcd advertises a URL at which it cannot be reached
# description: |
#   Peers and clients connect to the URLs that a member advertises, so it must listen there, with the same scheme. A
#   member whose peers cannot reach it starts, and never joins them. A port or an address that differs is a warning,
#   since something may forward it.
# custom:
#   level: warning
#   components: [etcd]
#   triggers: [--advertise-client-urls, --initial-advertise-peer-urls, --listen-client-urls, --listen-peer-urls]
package rules.etcd_unreachable_url

import data.lib.etcd
import data.lib.startup

sides contains {"users": "clients", "advertise": "--advertise-client-urls", "listen": "--listen-client-urls"} if {
	input.written["--advertise-client-urls"]
	not etcd.proxy
}

sides contains {"users": "peers", "advertise": "--initial-advertise-peer-urls", "listen": "--listen-peer-urls"} if {
	count(etcd.others) > 0
	not etcd.proxy
}

findings contains finding if {
	some side in sides
	listeners := etcd.own(side.listen)
	count(listeners) == count(startup.value(side.listen))
	some url in etcd.own(side.advertise)
	not also_served(side, url)
	[sure, problem] := fault(url, listeners)
	finding := {
		"level": level(side, sure),
		"blame": [etcd.at(url), side.listen],
		"message": concat(" ", [
			$"{side.advertise} has {url.text}, and {side.listen} {problem}:",
			$"{side.users} cannot connect there. Make the two agree.",
		]),
	}
}

findings contains {"blame": [etcd.at(urls[0]), "--initial-cluster"], "message": message} if {
	etcd.spread
	urls := etcd.own("--advertise-client-urls")
	count(urls) == count(input.flags["advertise-client-urls"])
	input.written["--advertise-client-urls"]
	every url in urls {
		etcd.relative(url)
	}
	message := concat(" ", [
		$"--advertise-client-urls has only {urls[0].text}, so a client that asks the cluster for",
		"its members is sent to its own machine. Advertise this member's address.",
	])
}

also_served(side, url) if {
	side.users == "clients"
	some listener in etcd.own("--listen-client-http-urls")
	listener.port == url.port
}

level(side, sure) := "error" if {
	sure == true
	side.users == "peers"
	count(startup.value(side.advertise)) == 1
} else := "warning"

# Whether the fault is sure, and what the listeners do instead.
fault(url, listeners) := [true, $"serves only {near[0].scheme} on that port"] if {
	near := [listener | some listener in listeners; listener.port == url.port; may_cover(listener, url)]
	count(near) > 0
	not url.scheme in {listener.scheme | some listener in near}
} else := [url.kind == "address", "has only loopback addresses"] if {
	not etcd.relative(url)
	not names_own_machine(url)
	{listener.kind | some listener in listeners} == {"loopback"}
} else := [false, $"does not have port {url.port}"] if {
	not url.port in {listener.port | some listener in listeners}
	not may_be_forwarded(url, listeners)
} else := [false, $"has {addresses[0]} instead"] if {
	private(url)
	addresses := [listener.host | some listener in listeners; private(listener)]
	every listener in listeners {
		not etcd.covers(listener, url)
	}
}

may_cover(listener, url) if etcd.covers(listener, url)

may_cover(listener, url) if [listener.kind, url.kind] == ["address", "name"]

names_own_machine(url) if regex.match(`^localhost\.|\.localhost$`, url.host)

# A container's published port, or a Service's, may have another number. But nobody forwards etcd's two to each other.
may_be_forwarded(url, listeners) if {
	every other in listeners {
		other.host != url.host
		{other.port, url.port} != {2379, 2380}
	}
}

# A cloud forwards a public address to a private one, but not one private address to another.
private(url) if {
	url.kind == "address"
	some range in ["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16"]
	kube.cidr_contains(range, url.host)
}
