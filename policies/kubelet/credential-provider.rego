# METADATA
# title: A credential provider is incomplete or malformed
# description: |
#   Each provider in a CredentialProviderConfig needs the plain name of its program, an `apiVersion` that the kubelet
#   speaks, `matchImages` and a `defaultCacheDuration`. The kubelet exits if any is missing or malformed.
# custom:
#   level: error
#   components: [kubelet]
#   since: 20
#   triggers: [documents.CredentialProviderConfig]
package rules.credential_provider

import data.lib.startup

list := "documents.CredentialProviderConfig.providers"

listed := object.get(input.documents.CredentialProviderConfig, "providers", [])

findings contains startup.refusal([list], "The CredentialProviderConfig has no providers", "List at least one.") if {
	listed == []
}

findings contains startup.refusal([array.concat([list], path)], $"A credential provider {fault}", $"{remedy}.") if {
	not input.gates.KubeletCredentialProviders == false
	some [path, fault, remedy] in faults
}

findings contains {"level": "warning", "blame": [[list, i, "name"]], "message": message} if {
	takes_missing("name")
	some i, provider in listed
	object.get(provider, "name", "") == ""
	message := "A credential provider has no name, so it gives no credentials. Give the name of its program."
}

# A fault is a path below the list, what is wrong, and what to do.
faults contains [[i, field], $"has no {field}", $"Give {wanted}"] if {
	some i, provider in listed
	some field, wanted in {
		"name": "the name of its program",
		"apiVersion": $"one of: {concat(", ", versions)}",
		"matchImages": "the registries that it serves",
		"defaultCacheDuration": "a duration like 12h",
	}
	object.get(provider, field, "") in {"", []}
	not takes_missing(field)
}

faults contains [[i, "name"], $`has the name "{provider.name}"`, "Give its program's file name, without spaces"] if {
	some i, provider in listed
	regex.match(`[/ ]|^\.\.?$`, provider.name)
}

faults contains [[i, "name"], $"repeats the name {provider.name}", "Merge the two"] if {
	some i, provider in listed
	some earlier in array.slice(listed, 0, i)
	earlier.name == provider.name
}

faults contains [[i, "apiVersion"], $"has the apiVersion {version}", $"Use one of: {concat(", ", versions)}"] if {
	some i, provider in listed
	version := provider.apiVersion
	version != ""
	not version in versions
}

faults contains [[i, "matchImages", j], $`has "{image}" in matchImages`, "Write HOST[:PORT][/PATH]"] if {
	some i, provider in listed
	some j, image in provider.matchImages
	is_string(image)
	kube.is_url($"https://{image}") == false
}

faults contains [[i, "defaultCacheDuration"], "has a negative defaultCacheDuration", "Make it at least 0s"] if {
	some i, provider in listed
	kube.duration(provider.defaultCacheDuration) < 0
}

versions contains $"credentialprovider.kubelet.k8s.io/{version}" if {
	some version, since in {"v1alpha1": 20, "v1beta1": 24, "v1": 26}
	input.minor >= since
}

# The folder of the programs passes for a program without a name.
takes_missing("name") if input.minor < 30
