# METADATA
# title: The API server has no certificate to show to etcd
# description: |
#   An etcd that accepts this API server accepts any other client too, and etcd holds all of the cluster's secrets.
# custom:
#   level: warning
#   components: [kube-apiserver]
#   profile: cis
#   tags: [security, cis, cis-1.2.23]
#   security-severity: 7.5
package rules.cis_etcd_client_certificate

import data.lib.cis

findings contains cis.required(
	"1.2.23", ["--etcd-certfile", "--etcd-keyfile"],
	"kube-apiserver does not authenticate to etcd",
)
