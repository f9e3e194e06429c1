# METADATA
# title: kOps does not take a value that the component would
# description: |
#   kOps checks some values of a Cluster more strictly than the component does, and passes the kubelet's flags in one
#   variable, which is split at each blank. It is a warning where only some releases of kOps for this minor do so.
# custom:
#   level: error
#   components: [kops]
#   triggers: [facts.unmetRequirements]
package rules.kops_refused_value

import data.lib.distribution

findings contains finding if {
	some i, key in input.facts.unmetRequirements
	finding := {
		"message": $"{key.name} {key.value}: {distribution.outcome(key)}. {key.suggestion}",
		"level": distribution.level(key),
		"blame": [["facts.unmetRequirements", i]],
	}
}
