# METADATA
# title: The API server allows every request
# description: |
#   The `AlwaysAllow` authorizer gives every authenticated client, and so every pod, full control of the cluster. It
#   is the default when neither `--authorization-mode` nor `--authorization-config` is given.
# custom:
#   level: warning
#   components: [kube-apiserver]
#   profile: cis
#   tags: [security, cis, cis-1.2.6]
#   security-severity: 9.8
package rules.cis_always_allow

import data.lib.access
import data.lib.cis

findings contains cis.finding(
	"1.2.6", [chosen.setting],
	$"{chosen.name} gives the AlwaysAllow authorizer, so kube-apiserver refuses no request",
	"Use Node and RBAC instead.",
) if {
	chosen := access.authorizers
	"AlwaysAllow" in chosen.types
}
