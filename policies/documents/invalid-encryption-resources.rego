# METADATA
# title: The resources of the encryption file are missing, malformed or overlap
# description: |
#   Each item of `resources` has resources and providers. From 1.27 a resource is named in lower case, as `secrets`
#   or `deployments.apps`. `*.` stands for the core group, `*.apps` for another, and `*.*` for all. A list names
#   nothing twice, even by a wildcard, and an exception comes before the item with the wildcard.
# custom:
#   level: error
#   components: [kube-apiserver]
#   since: 18
#   triggers: [documents.EncryptionConfiguration]
package rules.invalid_encryption_resources

import data.lib.document
import data.lib.startup

root := "documents.EncryptionConfiguration"

config := input.documents.EncryptionConfiguration

names[[root, "resources", i, "resources", j]] := name if {
	some i, item in config.resources
	some j, name in item.resources
	is_string(name)
}

findings contains document.required(root, config, "resources", "The EncryptionConfiguration")

findings contains document.required([root, "resources", i], item, key, "An item of resources") if {
	some i, item in config.resources
	some key in ["resources", "providers"]
}

findings contains startup.refusal([at], $"The resource \"{name}\" {problem}", remedy) if {
	input.minor >= 27
	some at, name in names
	[problem, remedy] := fault(name)
}

findings contains finding if {
	input.minor >= 27
	some i, item in config.resources
	some finding in document.listed_twice([root, "resources", i], item, "resources")
}

findings contains startup.refusal([at, other], $"The resource \"{name}\" is covered by \"{wildcard}\"", remedy) if {
	input.minor >= 27
	some other, wildcard in wildcards
	some at, name in names
	other[2] <= at[2]
	[other[2], wildcard] != [at[2], name]
	wildcard in {"*.*", $"*.{group(name)}"}
	remedy := "Remove it, or give it an item of its own before the one with the wildcard."
}

findings contains {
	"level": "warning",
	"blame": [at],
	"message": $"There is no resource \"{name}\", so nothing is encrypted for it. Use {plural}.",
	"fix": {"safe": false, "edits": [{"op": "set", "setting": at, "value": plural}]},
} if {
	some at, name in names
	name in {"secret", "configmap"}
	plural := $"{name}s"
}

wildcards[at] := name if {
	some at, name in names
	startswith(name, "*.")
}

group(name) := regex.replace(name, `^[^.]*\.?`, "")

fault(name) := ["has capitals", "Use its plural, in lower case."] if {
	lower(name) != name
} else := ["names no group", `Use "*." for the core group, or "*.*" for all.`] if {
	name == "*"
} else := ["has no REST API, and cannot be encrypted", "Remove it."] if {
	name in {"apiserveripinfo", "serviceipallocations", "servicenodeportallocations"}
} else := ["is stored under another name", "Use events."] if {
	group(name) == "events.k8s.io"
} else := ["is in a group that was removed", "Name its present group."] if {
	group(name) == "extensions"
} else := ["has a wildcard for its group alone", "Name the group."] if {
	group(name) == "*"
	name != "*.*"
}
