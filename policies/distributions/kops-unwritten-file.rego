# METADATA
# title: No file asset puts a file on the control plane
# description: |
#   kOps writes an entry of `fileAssets` to the nodes of the roles that it lists, and passes over a role that it does
#   not know. From kOps 1.26 the control plane's is `ControlPlane`. `Master` still works as the role of an
#   InstanceGroup, but not as that of an asset.
# custom:
#   level: error
#   components: [kops]
#   triggers: [facts.missingAssets]
package rules.kops_unwritten_file

import data.lib.distribution

findings contains finding if {
	some i, file in input.facts.missingAssets
	file.cause == "role"
	at := ["facts.missingAssets", i]
	problem := $"kOps does not take the role {file.value} for an asset on {input.version}"
	finding := {
		"message": $"{problem}, so {file.name} is not written to the control plane. Write {file.suggestion}.",
		"level": "warning",
		"blame": [at],
	}
}

findings contains {"message": message, "blame": [["facts.missingAssets", i]]} if {
	some i, file in input.facts.missingAssets
	file.cause == "other-roles"
	problem := $"{file.name} names {file.value}, whose asset is not written to the control plane"
	message := $"{problem}: the component refuses to start. Add {file.suggestion} to the asset's roles."
}

findings contains {"message": message, "level": "warning", "blame": [["facts.missingAssets", i]]} if {
	some i, file in input.facts.missingAssets
	file.cause == "absent"
	problem := $"{file.name} names {file.value}, which no entry of fileAssets writes"
	message := $"{problem}: the component refuses to start, unless the machine's image has it. {remedy(file)}"
}

remedy(file) := $"Did you mean {file.suggestion}?" if {
	distribution.suggestion(file) != ""
} else := "Add an asset with that path."
