# METADATA
# title: The NamespaceLifecycle admission plugin is off
# description: |
#   The plugin keeps objects out of namespaces that are missing or being deleted, and protects the system namespaces
#   from deletion. It is on by default.
# custom:
#   level: warning
#   components: [kube-apiserver]
#   triggers: [--disable-admission-plugins, --admission-control]
#   profile: cis
#   tags: [security, cis, cis-1.2.13]
#   security-severity: 4.3
package rules.cis_namespace_lifecycle_admission

import data.lib.access
import data.lib.cis

findings contains cis.finding(
	"1.2.13", cause.blame,
	"NamespaceLifecycle is off, so objects can be made in namespaces that are missing or being deleted",
	cause.remedy,
) if {
	cause := access.disabling("NamespaceLifecycle")
}
