# METADATA
# title: The API version is deprecated
# description: The target still reads this version of the document, and a later release will not.
# custom:
#   level: warning
#   triggers: [facts.deprecatedAPIVersions]
package rules.deprecated_api_version

findings contains {"message": message, "blame": [["facts.deprecatedAPIVersions", i]]} if {
	some i, document in input.facts.deprecatedAPIVersions
	document.replacement != document.apiVersion
	message := $"{document.apiVersion} is deprecated on {input.version}. Move to {document.replacement}."
}
