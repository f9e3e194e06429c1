# METADATA
# title: etcd's kind of token is malformed
# description: |
#   `--auth-token` is no secret, but `simple` or `jwt`, then options as `KEY=VALUE` with commas between. `jwt` needs a
#   `sign-method` and a key.
# custom:
#   level: error
#   components: [etcd]
#   triggers: [--auth-token]
package rules.etcd_auth_token

import data.lib.startup

parts := split(input.flags["auth-token"], ",")

pairs := [split(part, "=") | some i, part in parts; i > 0]

option(key) := [pair[1] | some pair in pairs; pair[0] == key; pair[1] != ""][0]

findings contains startup.refusal(["--auth-token"], $"--auth-token {fault}", remedy) if {
	remedy := "Write simple, or jwt,priv-key=FILE,sign-method=RS256,ttl=10m."
}

fault := "is neither simple nor jwt" if {
	kind := parts[0]
	not kind in {"", "simple", "jwt"}
} else := "has an option that is not KEY=VALUE" if {
	some pair in pairs
	count(pair) != 2
} else := "has an option twice" if {
	count({pair[0] | some pair in pairs}) < count(pairs)
} else := jwt_fault if {
	parts[0] == "jwt"
}

jwt_fault := "has a ttl that is no duration" if {
	kube.is_duration(option("ttl")) == false
} else := "has no sign-method" if {
	not option("sign-method")
} else := "has an unknown sign-method" if {
	regex.match(`^((RS|PS|ES|HS)(256|384|512)|EdDSA)$`, option("sign-method")) == false
} else := "has no priv-key" if {
	not option("priv-key")
	not verifies_only
}

verifies_only if {
	option("pub-key")
	not startswith(option("sign-method"), "HS")
}
