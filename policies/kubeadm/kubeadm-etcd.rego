# METADATA
# title: The etcd section is incomplete or contradicts itself
# description: |
#   etcd is either `local` or `external`. An external one needs endpoints, as URLs. With any certificate they must be
#   https, and a client certificate needs its key and the CA.
# custom:
#   level: error
#   components: [kubeadm]
#   triggers: [documents.ClusterConfiguration.etcd.external]
package rules.kubeadm_etcd

import data.lib.kubeadm

at := "documents.ClusterConfiguration.etcd"

external := input.documents.ClusterConfiguration.etcd.external

files contains key if {
	some key in ["caFile", "certFile", "keyFile"]
	object.get(external, key, "") != ""
}

findings contains kubeadm.refusal(blame, "etcd is both local and external", "Keep one.") if {
	input.documents.ClusterConfiguration.etcd.local
	blame := [[at, "local"], [at, "external"]]
}

findings contains kubeadm.refusal(blame, $"etcd.external has {key} without {partner}", $"Set {partner}.") if {
	some [key, partner] in [["certFile", "keyFile"], ["keyFile", "certFile"], ["certFile", "caFile"]]
	key in files
	not partner in files
	blame := [[at, "external", key], [at, "external", partner]]
}

findings contains {"message": message, "blame": [[at, "external", "endpoints"]]} if {
	input.provider == ""
	object.get(external, "endpoints", []) == []
	message := "etcd.external has no endpoints: kube-apiserver refuses to start. List the URLs of etcd."
}

findings contains kubeadm.refusal([field.at], $"The etcd endpoint \"{field.value}\" {problem}", remedy) if {
	some field in kubeadm.items(["ClusterConfiguration.etcd.external.endpoints"])
	[problem, remedy] := endpoint_fault(field.value)
}

endpoint_fault(text) := ["is not a URL", "Write https://HOST:PORT."] if {
	no_absolute_url(text)
} else := ["is not https, though certificates are given", "Use https."] if {
	count(files) > 0
	kube.url(text).scheme != "https"
}

no_absolute_url(text) if kube.is_url(text) == false

no_absolute_url(text) if kube.url(text).scheme == ""
