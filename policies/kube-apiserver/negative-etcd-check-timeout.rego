# METADATA
# title: The API server's check of etcd can never pass
# description: |
#   With a negative timeout each check has run out of time before it starts. The API server runs, and `/readyz`
#   fails for ever. Zero stands for the default.
# custom:
#   level: error
#   components: [kube-apiserver]
#   triggers: [--etcd-healthcheck-timeout, --etcd-readycheck-timeout]
package rules.negative_etcd_check_timeout

import data.lib.startup

findings contains {"message": message, "blame": [flag]} if {
	some flag in ["--etcd-healthcheck-timeout", "--etcd-readycheck-timeout"]
	value := startup.value(flag)
	kube.duration(value) < 0
	message := $"{flag} is {value}, so kube-apiserver never becomes ready. Give a positive duration, such as 2s."
}
