# METADATA
# title: An etcd server on another machine is reached without TLS
# description: Secrets would cross the network in the clear.
# custom:
#   level: warning
#   components: [kube-apiserver]
#   triggers: [--etcd-servers]
package rules.plain_etcd

findings contains finding if {
	some i, server in input.flags["etcd-servers"]
	url := kube.url(server)
	url.scheme == "http"
	not local(url.hostname)
	finding := {
		"message": $"--etcd-servers reaches {url.host} without TLS. Use https.",
		"blame": [["--etcd-servers", i]],
	}
}

local("localhost")

local(host) if kube.ip(host).loopback
