# METADATA
# title: Pods get a resolver that cannot answer them
# description: |
#   In a pod a loopback address is the pod itself. The stub file of systemd-resolved names only 127.0.0.53, so CoreDNS
#   forwards queries to itself and exits; the real servers are in `/run/systemd/resolve/resolv.conf`. Without
#   `clusterDomain`, pods search no domain for the short names of services.
# custom:
#   level: warning
#   components: [kubelet]
#   triggers: [config.resolvConf, config.clusterDNS]
package rules.unusable_resolver

import data.lib.startup

findings contains {"message": message, "blame": ["config.resolvConf"]} if {
	path := input.config.resolvConf
	message := $"\{config.resolvConf} is {path}, {fault(path)}. Use /run/systemd/resolve/resolv.conf."
}

findings contains {"message": message, "blame": [["config.clusterDNS", i]]} if {
	some i, server in input.config.clusterDNS
	kube.ip(server).loopback
	message := $"\{config.clusterDNS} holds {server}, which in a pod is the pod itself. Give the DNS service's address."
}

findings contains {"message": message, "blame": [["written", "config.clusterDNS"], "config.clusterDomain"]} if {
	input.config.clusterDomain == ""
	count(input.config.clusterDNS) > 0
	input.closed
	startup.given("--kubeconfig")
	message := "{config.clusterDNS} is set without clusterDomain, so pods do not find services by short names. Set it too."
}

fault(path) := "which names only 127.0.0.53, so CoreDNS forwards queries to itself and exits" if {
	regex.match(`/systemd/(resolve/stub-)?resolv\.conf$`, path)
	not startswith(path, "/run/systemd/resolv.conf")
} else := "which systemd-resolved does not write, and no pod starts without the file" if {
	regex.match(`^(/var)?/run/system[a-z]*/resol[a-z]*/resol[a-z]*\.conf$`, path)
	not endswith(path, "/run/systemd/resolve/resolv.conf")
}
