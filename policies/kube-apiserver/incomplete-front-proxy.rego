# METADATA
# title: Aggregated API servers cannot tell who calls them
# description: |
#   The API server calls an aggregated one, such as metrics-server, with `--proxy-client-cert-file`, and names the user
#   in a header. The other side takes the CA and the header's name from the `--requestheader-*` flags. Without them it
#   refuses each request, or takes the proxy for the user.
# custom:
#   level: warning
#   components: [kube-apiserver]
#   triggers: [--proxy-client-cert-file]
package rules.incomplete_front_proxy

import data.lib.startup

findings contains {"message": message, "blame": [startup.presence("--proxy-client-cert-file"), missing[0]]} if {
	startup.given("--proxy-client-cert-file")
	missing := [flag |
		some flag in ["--requestheader-client-ca-file", "--requestheader-username-headers"]
		startup.empty(flag)
	]
	problem := $"--proxy-client-cert-file is set without {missing[0]}"
	message := $"{problem}, so aggregated APIs such as metrics-server do not learn who calls them. Set {missing[0]}."
}
