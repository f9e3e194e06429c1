# METADATA
# title: The PodSecurity plugin's configuration is malformed
# description: |
#   A level is `privileged`, `baseline` or `restricted`, and a version is `latest` or a minor such as `v1.34`.
#   Exemptions are exact names, without wildcards, and each is listed once.
# custom:
#   level: error
#   components: [kube-apiserver]
#   since: 22
#   triggers: [documents.PodSecurityConfiguration]
package rules.invalid_pod_security_config

import data.lib.admission
import data.lib.document
import data.lib.startup

defaults_at := "documents.PodSecurityConfiguration.defaults"

exemptions_at := "documents.PodSecurityConfiguration.exemptions"

config := admission.document("PodSecurity", "PodSecurityConfiguration")

modes := ["enforce", "audit", "warn"]

findings contains document.one_of(defaults_at, config.defaults, mode, ["privileged", "baseline", "restricted"]) if {
	some mode in modes
}

findings contains startup.refusal([[defaults_at, key]], $"{key} cannot be \"{version}\"", remedy) if {
	some mode in modes
	key := $"{mode}-version"
	version := config.defaults[key]
	regex.match(`^(|latest|v1\.(0|[1-9]\d*))$`, version) == false
	remedy := $"Use latest, or a minor like v{input.version}."
}

findings contains startup.refusal([[exemptions_at, key, i]], $"{key} cannot have \"{name}\"", remedy) if {
	some key, names in config.exemptions
	some i, name in names
	malformed(key, name)
	remedy := "Give an exact name."
}

findings contains finding if {
	some key, _ in config.exemptions
	some finding in document.listed_twice(exemptions_at, config.exemptions, key)
}

malformed("namespaces", name) if kube.is_dns_label(name) == false

malformed("runtimeClasses", name) if kube.is_dns_subdomain(name) == false

malformed("usernames", "")
