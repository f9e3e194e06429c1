# METADATA
# title: Cluster API refuses or ignores a setting that kubeadm would take
# description: |
#   The management cluster holds an object to its CRD and to Cluster API's webhooks before kubeadm sees any of it. They
#   refuse two files with one path, an argument that is given twice, an empty section in v1beta2, and a patch of a
#   ClusterClass that cannot be applied. It is a warning where the machines start without the setting.
# custom:
#   level: error
#   components: [kubeadm]
#   triggers: [facts.unmetRequirements]
package rules.cluster_api_requirement

import data.lib.distribution

findings contains finding if {
	input.provider == "cluster-api"
	some i, key in input.facts.unmetRequirements
	finding := {
		"message": $"{key.name} {key.value}: {distribution.outcome(key)}. {key.suggestion}",
		"level": distribution.level(key),
		"blame": [["facts.unmetRequirements", i]],
	}
}
