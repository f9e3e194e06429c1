# METADATA
# title: A list of ranges for kube-proxy is malformed
# description: |
#   `nodePortAddresses` and `ipvs.excludeCIDRs` list ranges, so a single address needs its `/32`. From 1.31
#   `nodePortAddresses` may instead hold the one word `primary`, and from 1.37 also `localhost` and `all`, in any mix.
# custom:
#   level: error
#   components: [kube-proxy]
#   triggers: [config.nodePortAddresses, config.ipvs.excludeCIDRs]
package rules.proxy_address_ranges

import data.lib.node
import data.lib.startup

findings contains finding if {
	some setting, items in lists
	some i, item in items
	kube.is_cidr(item) == false
	problem := $`\{{setting}} cannot hold "{item}" on {input.version}`
	finding := completed(startup.refusal([[setting, i]], problem, remedy(setting, item)), item)
}

lists["config.nodePortAddresses"] := input.config.nodePortAddresses

lists["config.ipvs.excludeCIDRs"] := input.config.ipvs.excludeCIDRs if input.config.mode == "ipvs"

remedy(setting, item) := "Give a range, like 192.0.2.0/24." if not keyword(setting, item)

remedy(setting, item) := "Give either that word or ranges." if {
	keyword(setting, item)
	count(lists[setting]) > 1
	input.minor < 37
}

keyword("config.nodePortAddresses", "primary") if input.minor >= 31

keyword("config.nodePortAddresses", word) if {
	input.minor >= 37
	word in {"localhost", "all"}
}

# A bare address becomes the range that holds it alone.
completed(finding, item) := node.setting(finding, finding.blame[0], range) if {
	length := {4: 32, 6: 128}[kube.ip(item).family]
	range := $"{item}/{length}"
} else := finding
