# METADATA
# title: The component no longer has this cloud provider
# description: |
#   The providers that were built in have moved to cloud controller managers of their own. OpenStack went in 1.26,
#   AWS in 1.27, Azure and vSphere in 1.30, and GCE in 1.31. From 1.29, the gate `DisableCloudProviders` turns off
#   those that are left.
# custom:
#   level: error
#   components: [kube-apiserver, kube-controller-manager, kubelet]
#   triggers: [facts.cloudProviders]
package rules.unavailable_cloud_provider

import data.lib.startup

provider := input.facts.cloudProviders[0].name if not ignored

# Before 1.29 the API server reads the flag only for a deprecated admission plugin.
ignored if {
	input.component == "kube-apiserver"
	input.minor < 29
}

built_in if input.facts.cloudProviders[0].builtIn

gates contains "DisableCloudProviders"

gates contains "DisableKubeletCloudCredentialProviders" if input.component == "kube-apiserver"

remedy := "Remove the flag" if {
	input.component == "kube-apiserver"
} else := "Use external"

findings contains startup.mended(refusal, edit) if {
	is_string(provider)
	not built_in
	refusal := startup.refusal(
		["--cloud-provider"],
		$"--cloud-provider is \"{provider}\", which is not built into this version",
		$"{remedy}, and run the provider's cloud controller manager.",
	)
}

findings contains startup.refusal(
	["--cloud-provider", $"gates.{gate}"],
	$"--cloud-provider is \"{provider}\", but the gate {gate} is on",
	$"{remedy} and run the provider's cloud controller manager, or turn the gate off.",
) if {
	built_in
	some gate in gates
	input.gates[gate]
}

edit := {"op": "remove", "setting": "--cloud-provider"} if {
	input.component == "kube-apiserver"
} else := {"op": "set", "setting": "--cloud-provider", "value": "external"}
