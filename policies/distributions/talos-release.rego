# METADATA
# title: The release of Talos does not support this
# description: |
#   Each minor of Talos supports a window of Kubernetes' minors. talhelper and Omni refuse a version outside it, and
#   so does a machine from Talos 1.11. Talos also refuses a key or a kind of document that only a later release has.
# custom:
#   level: error
#   components: [talos]
#   triggers: [facts.unsupportedMinors, facts.futureSettings]
package rules.talos_release

findings contains {"message": message, "level": level(release), "blame": [["facts.unsupportedMinors", i]]} if {
	some i, release in input.facts.unsupportedMinors
	is_meant(release)
	problem := $"Talos {release.name} supports Kubernetes {release.value}, and not {input.version}"
	message := $"{problem}. Choose a release of Talos that supports it."
}

findings contains {"message": message, "blame": [["facts.futureSettings", i]]} if {
	some i, setting in input.facts.futureSettings
	message := $"{setting.name} needs Talos {setting.value}: an earlier release refuses it. Upgrade Talos, or remove it."
}

is_meant(release) if release.cause != "unstated"

is_meant(_) if input.target

level(release) := "error" if {
	release.cause == "refused"
} else := "warning"
