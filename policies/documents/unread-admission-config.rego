# METADATA
# title: An entry of the admission file is never read
# description: |
#   An entry in `plugins` configures a plugin, and does not turn it on. A plugin reads only the first entry with
#   its name, and its `path` only if it has no `configuration`.
# custom:
#   level: warning
#   components: [kube-apiserver]
#   triggers: [documents.AdmissionConfiguration.plugins]
package rules.unread_admission_config

import data.lib.admission
import data.lib.document

at := "documents.AdmissionConfiguration.plugins"

plugins := input.documents.AdmissionConfiguration.plugins

findings contains {
	"message": $"{entry.name} is not enabled, so its entry is ignored. Add it to --enable-admission-plugins.",
	"blame": [[at, i, "name"], "--enable-admission-plugins"],
} if {
	some i, entry in plugins
	entry.name in admission.optional
	admission.off(entry.name)
}

findings contains {
	"message": $"{plugins[later].name} has an earlier entry, so this one is ignored. Merge the two.",
	"blame": [[at, later, "name"], [at, first, "name"]],
} if {
	some [later, first] in kube.repeats([document.known(entry, "name") | some entry in plugins])
}

findings contains {
	"message": "path is ignored beside configuration. Remove one of them.",
	"blame": [[at, i, "path"], [at, i, "configuration"]],
} if {
	some i, entry in plugins
	entry.path != ""
	is_object(entry.configuration)
}
