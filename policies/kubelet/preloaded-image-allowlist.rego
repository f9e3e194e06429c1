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

list := "config.preloadedImagesVerificationAllowlist"

findings contains finding if {
	count(input.config.preloadedImagesVerificationAllowlist) > 0
	not input.gates.KubeletEnsureSecretPulledImages == false
	input.config.imagePullCredentialsVerificationPolicy != "NeverVerifyAllowlistedImages"
	finding := {
		"message": concat(" ", [
			$"\{{list}} does not go with this policy, so kubelet refuses to start.",
			"Set imagePullCredentialsVerificationPolicy to NeverVerifyAllowlistedImages.",
		]),
		"blame": [["written", list], "config.imagePullCredentialsVerificationPolicy"],
	}
}

findings contains finding if {
	some i, image in input.config.preloadedImagesVerificationAllowlist
	is_string(image)
	regex.match(`^$|^\s|\s$|^/\*$|\*.|(^|[^/])\*$|@|:[^/]*$`, image)
	finding := {
		"message": concat(" ", [
			$`\{{list}} cannot hold "{image}", so kubelet refuses to start.`,
			"Give a name without a tag or digest, or a prefix that ends in /*.",
		]),
		"blame": [[list, i]],
	}
}
