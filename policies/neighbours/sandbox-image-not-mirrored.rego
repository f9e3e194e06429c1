# METADATA
# title: kubeadm pulls from a mirror, and containerd's pause image does not
# description: |
#   `imageRepository` does not reach the container runtime, which pulls the pause image for every pod by its own
#   setting. A node that needs the mirror then starts no pod, and `kubeadm init` times out. The rule is silent if
#   containerd has mirrors of its own, or a `config_path` for them.
# custom:
#   level: warning
#   components: [containerd]
#   triggers: [cluster.kubeadm.documents.ClusterConfiguration.imageRepository]
package rules.sandbox_image_not_mirrored

import data.lib.runtime

findings contains {"message": message, "blame": blame} if {
	count(runtime.users) > 0
	count(unmirrored) == count(described)
	major := min(unmirrored)
	i := min(mirrored)
	repository := input.cluster.kubeadm[i].documents.ClusterConfiguration.imageRepository
	problem := $"kubeadm's imageRepository is {repository}, and containerd's sandbox_image is Kubernetes' own pause image"
	message := $"{problem}: a node that cannot reach that registry starts no pod. Set it to the one in {repository}."
	blame := [
		runtime.setting(major, "sandbox_image"), runtime.setting(major, "config_path"),
		["cluster.kubeadm", i, "documents", "ClusterConfiguration", "imageRepository"],
	]
}

official := `^$|^(registry\.k8s\.io|k8s\.gcr\.io)(/|$)`

mirrored contains i if {
	some i, kubeadm in input.cluster.kubeadm
	kubeadm.provider == ""
	regex.match(official, kubeadm.documents.ClusterConfiguration.imageRepository) == false
}

described contains major if {
	some major in runtime.majors
	count(input.config.majors[major]) > 0
}

unmirrored contains major if {
	some major in described
	settings := input.config.majors[major]
	regex.match(official, settings.sandbox_image)
	object.get(settings, "config_path", "") == ""
	not settings.mirrors
	not settings.disabled_plugins
}
