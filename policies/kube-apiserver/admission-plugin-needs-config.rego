# METADATA
# title: An admission plugin is enabled without what it needs
# description: |
#   `EventRateLimit` and `ImagePolicyWebhook` have no defaults: each needs an entry in the file of
#   `--admission-control-config-file`. In its last releases, `SecurityContextDeny` needs the gate of that name.
# custom:
#   level: error
#   components: [kube-apiserver]
#   triggers: [--enable-admission-plugins, --admission-control]
package rules.admission_plugin_needs_config

import data.lib.startup

enabled[plugin] contains [flag, i] if {
	some flag in ["--enable-admission-plugins", "--admission-control"]
	some i, plugin in startup.value(flag)
}

unconfigured := {"EventRateLimit", "ImagePolicyWebhook"}

findings contains startup.refusal(
	[at, "--admission-control-config-file"],
	$"{at[0]} has {plugin}, but --admission-control-config-file is not set",
	$"Name a file that configures {plugin}.",
) if {
	startup.empty("--admission-control-config-file")
	some plugin in unconfigured
	some at in enabled[plugin]
}

findings contains startup.refusal(
	array.concat([at], [["documents.AdmissionConfiguration.plugins", i, "name"] | some i, _ in entries]),
	$"{at[0]} has {plugin}, but the file of --admission-control-config-file has no entry for it",
	$"Add {plugin} to the file's plugins.",
) if {
	some plugin in unconfigured
	some at in enabled[plugin]
	entries := input.documents.AdmissionConfiguration.plugins
	not plugin in {entry.name | some entry in entries}
}

findings contains startup.refusal(
	[at, "gates.SecurityContextDeny"],
	$"{at[0]} has SecurityContextDeny, but the gate of that name is off",
	"Use PodSecurity instead.",
) if {
	input.gates.SecurityContextDeny == false
	some at in enabled.SecurityContextDeny
}
