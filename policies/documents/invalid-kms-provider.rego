# METADATA
# title: A KMS provider is malformed, or its version is turned off
# description: |
#   A `kms` provider has a `name` and a `unix://` endpoint. Without `apiVersion: v2` it speaks KMS v1, which needs
#   the feature gate `KMSv1` from 1.29. A v2 provider has no `cachesize`, and a name of its own without a colon.
# custom:
#   level: error
#   components: [kube-apiserver]
#   triggers: [documents.EncryptionConfiguration.resources]
package rules.invalid_kms_provider

import data.lib.document
import data.lib.startup

plugins := [{"at": ["documents.EncryptionConfiguration.resources", i, "providers", j, "kms"], "kms": provider.kms} |
	some i, item in input.documents.EncryptionConfiguration.resources
	some j, provider in item.providers
]

findings contains document.required(p.at, p.kms, "endpoint", "The kms provider") if some p in plugins

findings contains document.required(p.at, p.kms, "name", "The kms provider") if {
	input.minor >= 18
	some p in plugins
}

findings contains document.one_of(p.at, p.kms, "apiVersion", ["v1", "v2"]) if {
	input.minor >= 25
	some p in plugins
}

findings contains startup.refusal([[p.at, key]], $"The kms provider's {key} {problem}", remedy) if {
	some p in plugins
	some key in ["endpoint", "timeout"]
	[problem, remedy] := fault(key, p.kms[key])
}

findings contains startup.refusal([[p.at, key], [p.at, "apiVersion"]], $"The KMS {api} {key} {problem}", remedy) if {
	some p in plugins
	api := version(p.kms)
	some key in ["name", "cachesize"]
	[problem, remedy] := version_fault(api, key, p.kms[key])
}

findings contains startup.refusal(
	[[p.at, "apiVersion"], $"gates.{gate}", [p.at, "name"]],
	$"The provider uses KMS {version(p.kms)}, but the feature gate {gate} is off",
	$"Add {gate}=true to --feature-gates{alternative}.",
) if {
	some p in plugins
	gate := concat("", ["KMS", version(p.kms)])
	input.gates[gate] == false
	alternative := {"KMSv1": ", or migrate to apiVersion v2", "KMSv2": ""}[gate]
}

findings contains startup.refusal(
	array.concat([[p.at, "name"], [plugins[first].at, "name"]], unique_names(p)),
	$"Two kms providers have the name \"{p.kms.name}\"",
	"Give each its own, or list all resources in one item.",
) if {
	input.minor >= 26
	some [later, first] in kube.repeats([document.known(other.kms, "name") | some other in plugins])
	p := plugins[later]
}

version(kms) := kms.apiVersion if {
	kms.apiVersion != ""
} else := "v1"

# The setting that makes a provider need a name of its own.
unique_names(p) := [[p.at, "apiVersion"]] if {
	version(p.kms) == "v2"
} else := ["--encryption-provider-config-automatic-reload"] if {
	input.flags["encryption-provider-config-automatic-reload"]
}

fault("endpoint", text) := ["is not a Unix socket", "Write it like unix:///run/kms.sock."] if {
	text != ""
	is_string(text)
	not startup.has_scheme(text, "unix")
}

fault("timeout", text) := ["is not above zero", "Give a positive duration."] if kube.duration(text) <= 0

version_fault("v1", "cachesize", 0) := ["is 0", "Use a negative size to turn the cache off."] if input.minor >= 18

version_fault("v2", "cachesize", _) := ["is not supported", "Remove it."] if input.minor >= 27

version_fault("v2", "name", name) := ["has a colon", "Remove it."] if {
	input.minor >= 25
	contains(name, ":")
}
