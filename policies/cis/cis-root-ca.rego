# METADATA
# title: The controller manager is not told the cluster's authority
# description: |
#   It hands this bundle to pods, which verify the API server with it. Without the flag, pods get whatever authority
#   its own kubeconfig holds, if any.
# custom:
#   level: warning
#   components: [kube-controller-manager]
#   profile: cis
#   tags: [security, cis, cis-1.3.5]
#   security-severity: 5.3
package rules.cis_root_ca

import data.lib.cis

findings contains cis.required(
	"1.3.5", ["--root-ca-file"],
	"pods may have no authority to verify the API server with",
)
