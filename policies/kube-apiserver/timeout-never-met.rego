# METADATA
# title: A timeout of the API server has run out before it starts
# description: |
#   The API server runs, and `/readyz` fails for ever. A `--request-timeout` of zero does not mean no limit: each
#   request ends at once. For the checks of etcd, zero stands for the default.
# custom:
#   level: error
#   components: [kube-apiserver]
#   triggers: [--etcd-healthcheck-timeout, --etcd-readycheck-timeout, --request-timeout]
package rules.timeout_never_met

import data.lib.startup

findings contains finding(flag, "2s") if {
	some flag in ["--etcd-healthcheck-timeout", "--etcd-readycheck-timeout"]
	kube.duration(startup.value(flag)) < 0
}

findings contains finding("--request-timeout", "1m") if {
	input.minor >= 21
	too_short(kube.duration(input.flags["request-timeout"]))
}

too_short(0)

# Later releases refuse a negative one, which flag-out-of-range reports.
too_short(seconds) if {
	seconds < 0
	input.minor < 31
}

finding(flag, example) := {
	"blame": [flag],
	"message": $"{flag} is {startup.value(flag)}, so kube-apiserver never becomes ready. Try {example}.",
}
