# METADATA
# title: The list of preloaded images is refused
# description: |
#   `preloadedImagesVerificationAllowlist` goes with the policy `NeverVerifyAllowlistedImages` alone. An entry is
#   an image's name without a tag or digest, or a prefix that ends in `/*`.
# custom:
#   level: error
#   components: [kubelet]
#   since: 33
#   triggers: [config.preloadedImagesVerificationAllowlist]
package rules.preloaded_image_allowlist

import data.lib.node
import data.lib.startup

list := "config.preloadedImagesVerificationAllowlist"

policy := "config.imagePullCredentialsVerificationPolicy"

findings contains node.setting(refusal, policy, wanted) if {
	count(input.config.preloadedImagesVerificationAllowlist) > 0
	not input.gates.KubeletEnsureSecretPulledImages == false
	wanted := "NeverVerifyAllowlistedImages"
	input.config.imagePullCredentialsVerificationPolicy != wanted
	problem := $"\{{list}} does not go with this policy"
	refusal := startup.refusal([startup.presence(list), policy], problem, $"Set \{{policy}} to {wanted}.")
}

findings contains startup.refusal([[list, i]], problem, remedy) if {
	some i, image in input.config.preloadedImagesVerificationAllowlist
	is_string(image)
	regex.match(`^$|^\s|\s$|^/\*$|\*.|(^|[^/])\*$|@|:[^/]*$`, image)
	problem := $`\{{list}} cannot hold "{image}"`
	remedy := "Give a name without a tag or digest, or a prefix that ends in /*."
}
