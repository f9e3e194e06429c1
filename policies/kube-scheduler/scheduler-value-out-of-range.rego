# METADATA
# title: A number in the scheduler's configuration is out of range
# description: |
#   `parallelism` and `podInitialBackoffSeconds` are above zero, the longest backoff is no shorter than the first,
#   and a percentage is from 0 to 100.
# custom:
#   level: error
#   components: [kube-scheduler]
#   triggers: [
#     config.parallelism, config.percentageOfNodesToScore, config.pod*, config.hardPodAffinitySymmetricWeight,
#     config.profiles,
#     ]
package rules.scheduler_value_out_of_range

import data.lib.bounds
import data.lib.document
import data.lib.startup

findings contains finding if {
	some finding in bounds.findings({
		"hardPodAffinitySymmetricWeight": {"min": 0, "max": 100},
		"parallelism": {"min": 1},
		"percentageOfNodesToScore": {"min": 0, "max": 100},
		"podInitialBackoffSeconds": {"min": 1},
	})
}

findings contains document.within(["config.profiles", i], profile, "percentageOfNodesToScore", [0, 100]) if {
	some i, profile in input.config.profiles
}

findings contains startup.refusal(
	["config.podMaxBackoffSeconds", "config.podInitialBackoffSeconds"],
	$"podMaxBackoffSeconds ({longest}) is less than podInitialBackoffSeconds ({first})",
	"Raise the first or lower the second.",
) if {
	longest := input.config.podMaxBackoffSeconds
	first := input.config.podInitialBackoffSeconds
	longest < first
}
