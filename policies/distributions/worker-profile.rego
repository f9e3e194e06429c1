# METADATA
# title: A worker profile and the hosts that select it do not match
# description: |
#   A host of k0s gets the worker profile that its `--profile` names, or else the one named `default`. Any other has no
#   effect. A worker whose profile does not exist never starts its kubelet.
# custom:
#   level: error
#   components: [k0s]
#   triggers: [facts.unusedProfiles, facts.missingProfiles]
package rules.worker_profile

import data.lib.distribution

findings contains {"message": message, "level": "warning", "blame": [["facts.unusedProfiles", i]]} if {
	some i, profile in input.facts.unusedProfiles
	problem := $"No host selects the worker profile {profile.name}, so no kubelet gets its values"
	message := $"{problem}. Add --profile={profile.name} to a host's installFlags, or name the profile default."
}

findings contains {"message": message, "level": distribution.level(profile), "blame": [at]} if {
	some i, profile in input.facts.missingProfiles
	at := ["facts.missingProfiles", i]
	problem := $"workerProfiles has no profile {profile.name}, and without it k0s starts no kubelet"
	message := $"{problem}. {remedy(distribution.suggestion(profile))}"
}

remedy(meant) := $"Did you mean {meant}?" if {
	meant != ""
} else := "Add it, or remove --profile."
