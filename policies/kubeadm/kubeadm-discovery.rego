# METADATA
# title: A joining node cannot discover its cluster
# description: |
#   A JoinConfiguration needs either `discovery.bootstrapToken` or `discovery.file`. The first takes the API server's
#   host and port, a token, and the hash of the cluster's CA unless its check is turned off. Cluster API and kind
#   fill these in themselves.
# custom:
#   level: error
#   components: [kubeadm]
#   triggers: [documents.JoinConfiguration]
package rules.kubeadm_discovery

import data.lib.kubeadm

at := "documents.JoinConfiguration.discovery"

discovery := object.get(input.documents.JoinConfiguration, "discovery", {})

by_token := discovery.bootstrapToken

words := {
	"neither": "kubeadm join has neither the API server's endpoint nor --discovery-file",
	"both": "kubeadm join has both the API server's endpoint and --discovery-file",
	"holder": "kubeadm join",
	"apiServerEndpoint": "endpoint of the API server",
	"token": "--token or --discovery-token",
	"caCertHashes": "--discovery-token-ca-cert-hash",
} if {
	input.command
} else := {
	"neither": "discovery has neither bootstrapToken nor file",
	"both": "discovery has both file and bootstrapToken",
	"holder": "discovery.bootstrapToken",
	"apiServerEndpoint": "apiServerEndpoint",
	"token": "token",
	"caCertHashes": "caCertHashes",
}

# kubeadm init ignores a JoinConfiguration in its file, and a provider fills in what one lacks.
must_be_complete if {
	input.provider == ""
	not input.documents.InitConfiguration
}

findings contains kubeadm.refusal([[at, "bootstrapToken"], [at, "file"]], problem, "Set one of them.") if {
	must_be_complete
	count(object.keys(discovery) & {"bootstrapToken", "file"}) == 0
	problem := words.neither
}

findings contains kubeadm.refusal([[at, "file"], [at, "bootstrapToken"]], problem, "Remove one of them.") if {
	input.provider == ""
	discovery.bootstrapToken
	discovery.file
	problem := words.both
}

findings contains kubeadm.refusal([[at, "bootstrapToken", key]], problem, "Set it.") if {
	must_be_complete
	some key in ["apiServerEndpoint", "token"]
	object.get(by_token, key, "") == ""
	problem := $"{words.holder} has no {words[key]}"
}

findings contains kubeadm.refusal(blame, $"{words.holder} has no {words.caCertHashes}", remedy) if {
	must_be_complete
	object.get(by_token, "caCertHashes", []) == []
	not by_token.unsafeSkipCAVerification
	blame := [[at, "bootstrapToken", "caCertHashes"], [at, "bootstrapToken", "unsafeSkipCAVerification"]]
	remedy := "Add the hash that `kubeadm token create --print-join-command` prints."
}

findings contains kubeadm.invalid(field, "Write sha256: and 64 hexadecimal digits.") if {
	some field in kubeadm.items(["JoinConfiguration.discovery.bootstrapToken.caCertHashes"])
	regex.match(`^(?i)sha256:[0-9a-f]{64}$`, field.value) == false
}

findings contains kubeadm.malformed(field, kubeadm.token_form) if {
	paths := ["JoinConfiguration.discovery.bootstrapToken.token", "JoinConfiguration.discovery.tlsBootstrapToken"]
	some field in kubeadm.fields(paths)
	not kubeadm.is_token(field.value)
}

findings contains kubeadm.invalid(field, "Write HOST:PORT, with no scheme.") if {
	some field in kubeadm.fields(["JoinConfiguration.discovery.bootstrapToken.apiServerEndpoint"])
	kube.is_host_port(field.value) == false
}

findings contains kubeadm.invalid(field, "Give a path, or an https URL.") if {
	some field in kubeadm.fields(["JoinConfiguration.discovery.file.kubeConfigPath"])
	contains(field.value, "://")
	kube.url(field.value).scheme != "https"
}
