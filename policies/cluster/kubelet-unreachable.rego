# METADATA
# title: The API server cannot call the kubelet
# description: |
#   For logs, exec and port forwarding the API server calls the kubelet at the node's address, and shows
#   `--kubelet-client-certificate`, which the kubelet checks against its `clientCAFile`. With
#   `--kubelet-certificate-authority` it checks the kubelet's certificate in turn, which is self-signed unless
#   `serverTLSBootstrap` or `tlsCertFile` is set. The node is ready all the same.
# custom:
#   level: warning
#   components: [kube-apiserver, kubelet]
#   triggers: [
#     --kubelet-certificate-authority, --etcd-servers, config.address, cluster.kube-apiserver.flags.kubelet-client-*,
#     ]
package rules.kubelet_unreachable

import data.lib.cluster
import data.lib.startup

findings contains {"message": message, "blame": ["config.address"]} if {
	kube.ip(input.config.address).loopback
	input.launcher in {"kubeadm", "systemd"}
	startup.given("--kubeconfig")
	problem := $"\{config.address} is {input.config.address}, and the API server calls the kubelet at the node's address"
	message := $"{problem}: {loss}. Remove the setting."
}

findings contains {"message": message, "blame": [ca, anonymous, startup.presence("--kubeconfig"), certificate.at]} if {
	input.config.authentication.x509.clientCAFile == ""
	input.config.authentication.anonymous.enabled == false

	# Another rule is for a kubelet that takes no token either.
	input.config.authentication.webhook.enabled
	input.closed
	certificate := cluster.flag("kube-apiserver", "kubelet-client-certificate")
	certificate.value != ""
	[ca, anonymous] := ["config.authentication.x509.clientCAFile", "config.authentication.anonymous.enabled"]
	problem := "authentication.x509.clientCAFile is not set, so the kubelet cannot check the API server's certificate"
	message := $"{problem}: {loss}. Name the CA that signed it."
}

findings contains {"message": message, "blame": array.concat(blame, [closed[0]])} if {
	input.flags["kubelet-client-certificate"] == ""
	input.closed
	not input.container.inCluster
	closed := [[other.at, "config", "authentication", "anonymous", "enabled"] |
		some other in cluster.fellows("kubelet")
		other.it.config.authentication.anonymous.enabled == false
	]
	blame := ["--kubelet-client-certificate", startup.presence("--client-ca-file"), startup.presence("--etcd-servers")]
	problem := "The kubelet turns anonymous requests away, and kube-apiserver has no --kubelet-client-certificate"
	message := $"{problem}: {loss}. Set it and --kubelet-client-key."
}

findings contains {"message": message, "blame": array.concat(["--kubelet-certificate-authority"], unsigned[0])} if {
	startup.given("--kubelet-certificate-authority")
	input.launcher in cluster.by_hand
	unsigned := [[[other.at, "config", "serverTLSBootstrap"], [other.at, "config", "tlsCertFile"]] |
		some other in cluster.fellows("kubelet")
		[other.it.config.serverTLSBootstrap, other.it.config.tlsCertFile] == [false, ""]
	]
	not is_any_signed
	problem := "--kubelet-certificate-authority is set, and the kubelet signs its own serving certificate"
	message := $"{problem}: {loss}. Set the kubelet's serverTLSBootstrap or tlsCertFile."
}

# A kubelet whose file is not in view seems to have none of these, so one that has speaks for all.
is_any_signed if {
	some other in input.cluster.kubelet
	[other.config.serverTLSBootstrap, other.config.tlsCertFile] != [false, ""]
}

is_any_signed if {
	some other in input.cluster.kubelet
	other.written["--cert-dir"]
}

loss := "logs, exec and port forwarding fail"
