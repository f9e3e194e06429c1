# METADATA
# title: The API server has no authority for etcd's certificate
# description: |
#   It then either reaches etcd without TLS, or trusts every authority that the machine trusts.
# custom:
#   level: warning
#   components: [kube-apiserver]
#   profile: cis
#   tags: [security, cis, cis-1.2.26]
#   security-severity: 6.5
package rules.cis_etcd_certificate_authority

import data.lib.cis

findings contains cis.required(
	"1.2.26", ["--etcd-cafile"],
	"kube-apiserver does not hold etcd to the cluster's own authority",
)
