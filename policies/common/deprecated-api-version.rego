# METADATA
# title: The API version is deprecated
# description: The target still reads this version of the document, and a later release will not.
# custom:
#   level: warning
#   triggers: [facts.deprecatedAPIVersions]
package rules.deprecated_api_version

findings contains {"message": message, "blame": [at], "fix": fix} if {
	some i, document in input.facts.deprecatedAPIVersions
	document.replacement != document.apiVersion
	message := $"{document.apiVersion} is deprecated on {input.version}. Move to {document.replacement}."
	at := ["facts.deprecatedAPIVersions", i]

	# kubeadm's documents are converted. In any other kind, the new version may have other defaults.
	fix := {"safe": input.component == "kubeadm", "edits": [{"op": "set", "setting": at, "value": document.replacement}]}
}
