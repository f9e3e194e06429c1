# METADATA
# title: The API server lacks the RBAC authorizer
# description: |
#   The `RBAC` authorizer is what enforces the roles that Kubernetes and its add-ons ship with. It may be named in
#   `--authorization-mode` or in the file of `--authorization-config`.
# custom:
#   level: warning
#   components: [kube-apiserver]
#   profile: cis
#   tags: [security, cis, cis-1.2.8]
#   security-severity: 7.5
package rules.cis_rbac_authorizer

import data.lib.access
import data.lib.cis

findings contains cis.finding(
	"1.2.8", [chosen.setting],
	$"{chosen.name} lacks RBAC, so roles and their bindings have no effect",
	"Add the RBAC authorizer.",
) if {
	chosen := access.authorizers
	not "RBAC" in chosen.types
}
