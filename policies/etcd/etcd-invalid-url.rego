# METADATA
# title: One of etcd's URLs is malformed or missing
# description: |
#   A URL is `SCHEME://HOST:PORT` with no path, not even a slash, and commas separate the URLs of a list. One to listen
#   on has an IP address or `localhost`. Whoever sets `--listen-client-urls` as a flag or a variable must also set
#   `--advertise-client-urls`.
# custom:
#   level: error
#   components: [etcd]
#   triggers: [--listen-*, --advertise-client-urls, --initial-advertise-peer-urls, --cors]
package rules.etcd_invalid_url

import data.lib.etcd
import data.lib.startup

listening := {"--listen-client-urls", "--listen-client-http-urls", "--listen-peer-urls", "--listen-metrics-urls"}

advertised := {"--advertise-client-urls", "--initial-advertise-peer-urls"}

findings contains object.union(refusal, doubt(url)) if {
	some flag in union({listening, advertised, {"--cors"}})
	input.written[flag]
	urls := startup.value(flag)
	[flag, urls] != ["--cors", ["*"]]
	some i, url in urls
	[problem, remedy] := fault(flag, url)
	refusal := startup.refusal([[flag, i]], $"\"{url}\" in {flag} {problem}", remedy)
}

findings contains startup.refusal(blame, problem, "Set it to the URLs at which clients reach this member.") if {
	input.written["--listen-client-urls"]
	not input.written["--advertise-client-urls"]
	not etcd.from_file
	not may_be_proxy
	blame := [startup.presence("--listen-client-urls"), "--advertise-client-urls"]
	problem := "--listen-client-urls is set without --advertise-client-urls"
}

may_be_proxy if etcd.proxy

may_be_proxy if {
	etcd.minor <= 5
	startup.given("--discovery")
	input.flags["discovery-fallback"] == "proxy"
}

fault(flag, text) := etcd.url_fault(text) if {
	etcd.url_fault(text)
} else := listening_fault(kube.url(text)) if {
	flag in listening
} else := advertised_fault(kube.url(text)) if {
	flag in advertised
}

listening_fault(url) := ["has no IP address", "To listen on all addresses, write 0.0.0.0."] if {
	startswith(url.scheme, "http")
	url.hostname == ""
} else := ["has no IP address", "etcd listens only on an IP address or localhost. Advertise the name instead."] if {
	startswith(url.scheme, "http")
	etcd.minor >= 2
	url.hostname != "localhost"
	kube.is_ip(url.hostname) == false
} else := ["has an address with leading zeros", "Remove them."] if {
	etcd.minor >= 5
	regex.match(`^(\d+\.)*0\d+(\.\d+)*$`, url.hostname)
} else := ["has a port above 65535", "Use a lower one."] if {
	startswith(url.scheme, "http")
	kube.host_port(url.host).number > 65535
}

advertised_fault(url) := ["has no host and port", "Give those at which others reach this member."] if {
	kube.is_host_port(url.host) == false
	etcd.minor <= 6
} else := ["has no host", "Give the name or address at which others reach this member."] if {
	etcd.minor >= 4
	startswith(url.scheme, "http")
	url.hostname == ""
}

# A word such as localIp may be replaced by a tool that the tree does not show.
doubt(url) := {"level": "warning"} if {
	regex.match(`^https?://\w*([A-Z_]|ip|addr)\w*:\d+$`, url)
} else := {}
