# METADATA
# title: The target does not read this API version
# description: |
#   Each release reads a few versions of each kind of document, and refuses a file that has another or none. It is a
#   warning where kubeadm passes over a component's document, as it does if the API group is wrong.
# custom:
#   level: error
#   triggers: [facts.unknownAPIVersions]
package rules.unknown_api_version

import data.lib.decoding
import data.lib.names

findings contains finding if {
	some i, document in input.facts.unknownAPIVersions
	[level, outcome] := failure(document)
	at := ["facts.unknownAPIVersions", i]
	finding := {
		"message": $"{problem(document)}: {outcome}. {remedy(document)}",
		"level": level,
		"blame": [at],
		"fix": {"safe": input.component == "kubeadm", "edits": edits(document, at)},
	}
}

# kubeadm finds a component's document by its group, and passes over one of any other.
failure(document) := ["warning", "kubeadm ignores the document"] if {
	document.role == "kubeadm"
	own := {"KubeletConfiguration": "kubelet.config.k8s.io", "KubeProxyConfiguration": "kubeproxy.config.k8s.io"}
	[group, _] := split(document.apiVersion, "/")
	own[document.kind]
	not group in {"kubeadm.k8s.io", own.KubeletConfiguration, own.KubeProxyConfiguration}
} else := decoding.failure(document)

problem(document) := $"This {document.kind} has no apiVersion" if {
	document.cause == "missing"
} else := $"{document.kind} in {document.apiVersion} {names.absence(document)}"

remedy(document) := $"{input.version} has no {document.kind}; remove it." if {
	document.replacement == ""
} else := $"Use {document.replacement}."

edits(document, at) := [{"op": "set", "setting": at, "value": document.replacement}] if {
	document.cause == "removed"
	document.replacement != ""
} else := []
