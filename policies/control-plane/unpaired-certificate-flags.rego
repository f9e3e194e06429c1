# METADATA
# title: A certificate is given without its key, or a key without its certificate
# description: |
#   A certificate is of no use without its private key. For most pairs of flags the component refuses to start with
#   only one; for the others it starts, and does without both.
# custom:
#   level: error
#   components: [kube-apiserver, kube-controller-manager, kube-scheduler]
#   triggers: [
#     --tls-cert-file, --tls-private-key-file, --etcd-certfile, --etcd-keyfile, --kubelet-client-*, --proxy-client-*,
#     --cluster-signing-*,
#     ]
package rules.unpaired_certificate_flags

import data.lib.startup

fatal contains ["--tls-cert-file", "--tls-private-key-file"] if input.flags["secure-port"] != 0

fatal contains ["--etcd-certfile", "--etcd-keyfile"]

fatal contains [$"--cluster-signing-{signer}-cert-file", $"--cluster-signing-{signer}-key-file"] if {
	input.component == "kube-controller-manager"
	some signer in ["kube-apiserver-client", "kubelet-client", "kubelet-serving", "legacy-unknown"]
}

tolerated := {
	["--kubelet-client-certificate", "--kubelet-client-key"]: "prove to kubelets who it is",
	["--proxy-client-cert-file", "--proxy-client-key-file"]: "prove to aggregated API servers who it is",
	["--cluster-signing-cert-file", "--cluster-signing-key-file"]: "sign certificate requests",
}

findings contains startup.needs(pair[i], pair[1 - i]) if {
	some pair in fatal
	some i in [0, 1]
}

findings contains {
	"level": "warning",
	"blame": [startup.presence(pair[i]), pair[1 - i]],
	"message": $"{pair[i]} is set without {pair[1 - i]}, so {input.component} cannot {task}. Set both.",
} if {
	some pair, task in tolerated
	some i in [0, 1]
	startup.given(pair[i])
	startup.empty(pair[1 - i])
}
