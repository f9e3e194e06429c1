# METADATA
# title: A flag of kubeadm cannot be given beside --config
# description: |
#   With `--config`, kubeadm takes its settings from the file, and refuses most flags that are settings too. It takes
#   those that are about the run, such as `--upload-certs`, `--ignore-preflight-errors` and `--node-name`.
# custom:
#   level: error
#   components: [kubeadm]
#   triggers: [facts.mixedFlags]
package rules.kubeadm_mixed_flag

import data.lib.kubeadm

# refused-patch reports --patches.
findings contains kubeadm.refusal([["facts.mixedFlags", i]], problem, remedy(flag.name)) if {
	some i, flag in input.facts.mixedFlags
	flag.name != "patches"
	problem := $"--{flag.name} cannot be mixed with --config"
}

remedy(flag) := $"Set {field(flag)} in the file instead." if {
	field(flag)
} else := "Move the setting into the file, or leave out --config."

field(flag) := join_fields[flag] if {
	startswith(input.command, "kubeadm join")
} else := init_fields[flag] if {
	not startswith(input.command, "kubeadm upgrade")
}

init_fields := {
	"apiserver-advertise-address": "localAPIEndpoint.advertiseAddress",
	"apiserver-bind-port": "localAPIEndpoint.bindPort",
	"apiserver-cert-extra-sans": "apiServer.certSANs",
	"cert-dir": "certificatesDir",
	"certificate-key": "certificateKey",
	"control-plane-endpoint": "controlPlaneEndpoint",
	"cri-socket": "nodeRegistration.criSocket",
	"feature-gates": "featureGates",
	"image-repository": "imageRepository",
	"kubernetes-version": "kubernetesVersion",
	"pod-network-cidr": "networking.podSubnet",
	"service-cidr": "networking.serviceSubnet",
	"service-dns-domain": "networking.dnsDomain",
	"token": "bootstrapTokens",
	"token-ttl": "bootstrapTokens[].ttl",
}

join_fields := {
	"apiserver-advertise-address": "controlPlane.localAPIEndpoint.advertiseAddress",
	"apiserver-bind-port": "controlPlane.localAPIEndpoint.bindPort",
	"certificate-key": "controlPlane.certificateKey",
	"control-plane": "controlPlane",
	"cri-socket": "nodeRegistration.criSocket",
	"discovery-file": "discovery.file.kubeConfigPath",
	"discovery-token": "discovery.bootstrapToken.token",
	"discovery-token-ca-cert-hash": "discovery.bootstrapToken.caCertHashes",
	"discovery-token-unsafe-skip-ca-verification": "discovery.bootstrapToken.unsafeSkipCAVerification",
	"tls-bootstrap-token": "discovery.tlsBootstrapToken",
	"token": "discovery.bootstrapToken.token",
}
