# METADATA
# title: etcd does not authenticate as its settings suggest
# description: |
#   etcd asks for certificates only on its https URLs, and checks them against the machine's public authorities unless
#   it has a trusted CA file. With a certificate of its own making, it asks for none. It starts in each case.
# custom:
#   level: warning
#   components: [etcd]
#   triggers: [--client-cert-auth, --peer-client-cert-auth, --cert-file, --listen-client-urls, --listen-peer-urls]
package rules.etcd_ineffective_tls

import data.lib.etcd
import data.lib.startup

listens := {"--": "--listen-client-urls", "--peer-": "--listen-peer-urls"}

demands(side) := flag if {
	flag := $"{side}client-cert-auth"
	startup.value(flag) == true
}

# Plain http on the loopback address is a common way to serve local tools.
exposed(side) := [url | some url in etcd.own(listens[side]); url.scheme == "http"; url.kind != "loopback"][0]

findings contains {"blame": [etcd.at(url), flag], "message": message} if {
	some side, listen in listens
	[flag, url] := [demands(side), exposed(side)]
	message := concat(" ", [
		$"{listen} has {url.text}, where {flag} does not apply:",
		"whoever connects there is let in. Use https.",
	])
}

findings contains {"blame": [etcd.at(url), startup.presence("--cert-file")], "message": message} if {
	startup.given("--cert-file")
	not demands("--")
	url := exposed("--")
	not serves_tls
	message := $"{url.flag} has only http, so --cert-file is not used. Use https."
}

findings contains {"blame": [flag, authority], "message": message} if {
	input.closed
	some side, listen in listens
	[flag, authority] := [demands(side), $"{side}trusted-ca-file"]
	etcd.secure(startup.value(listen))
	startup.given($"{side}cert-file")
	startup.empty(authority)
	message := concat(" ", [
		$"{flag} is on without {authority}, so etcd takes only certificates from the machine's own",
		"authorities. Name the cluster's CA.",
	])
}

findings contains {"blame": [flag, auto, $"{side}cert-file"], "message": message} if {
	some side, listen in listens
	[flag, auto] := [demands(side), $"{side}auto-tls"]
	etcd.secure(startup.value(listen))
	startup.value(auto)
	startup.empty($"{side}cert-file")
	message := $"{auto} turns {flag} off. Give etcd a certificate from the cluster's CA."
}

serves_tls if {
	some flag in ["--listen-client-urls", "--listen-client-http-urls", "--listen-metrics-urls"]
	some url in startup.value(flag)
	not plain(url)
}

plain(url) if etcd.endpoint(url).scheme == "http"
