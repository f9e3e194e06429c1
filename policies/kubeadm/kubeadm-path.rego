# METADATA
# title: A path in kubeadm's configuration is not absolute
# description: kubeadm takes only absolute paths for certificates and etcd's data. `caCertPath` must also end in `.crt`.
# custom:
#   level: error
#   components: [kubeadm]
#   triggers:
#     - documents.ClusterConfiguration.certificatesDir
#     - documents.ClusterConfiguration.etcd
#     - documents.JoinConfiguration.caCertPath
#     - documents.ResetConfiguration.certificatesDir
package rules.kubeadm_path

import data.lib.kubeadm

findings contains kubeadm.invalid(field, "Give an absolute path.") if {
	some field in kubeadm.fields([
		"ClusterConfiguration.certificatesDir",
		"ClusterConfiguration.etcd.local.dataDir",
		"ClusterConfiguration.etcd.external.caFile",
		"ClusterConfiguration.etcd.external.certFile",
		"ClusterConfiguration.etcd.external.keyFile",
		"JoinConfiguration.caCertPath",
		"ResetConfiguration.certificatesDir",
	])

	# A node may run Windows.
	not regex.match(`^([A-Za-z]:)?[/\\]`, field.value)
}

findings contains kubeadm.invalid(field, "Give the path of a file whose name ends in .crt.") if {
	some field in kubeadm.fields(["JoinConfiguration.caCertPath"])
	not endswith(field.value, ".crt")
}
