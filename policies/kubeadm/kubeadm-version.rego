# METADATA
# title: kubeadm cannot deploy this kubernetesVersion
# description: |
#   It is a full version, such as `v1.34.1`, or a label, such as `stable-1.34`. kubeadm deploys its own minor and the
#   one before. Skew is judged only against a target that you set; for a range, against its first minor.
# custom:
#   level: error
#   components: [kubeadm]
#   triggers: [documents.ClusterConfiguration.kubernetesVersion]
package rules.kubeadm_version

import data.lib.kubeadm

# A provider writes its own version over this one.
fields contains field if {
	input.provider == ""
	some field in kubeadm.fields(["ClusterConfiguration.kubernetesVersion"])
}

findings contains kubeadm.invalid(field, "Give all three numbers, as in v1.34.1, or a label such as stable-1.34.") if {
	some field in fields
	text := regex.replace(field.value, `^(release|ci|ci-cross)/`, "")
	not regex.match(`^v?(0|[1-9]\d*)\.(0|[1-9]\d*)\.(0|[1-9]\d*)[-\w.+]*$`, text)
	not regex.match(`^[a-z]+(-[-\w.]+)?$`, text)
}

findings contains kubeadm.refusal([field.at], problem, remedy) if {
	some field in fields
	kube.version(field.value).minor < input.target.from - 1
	problem := $"kubernetesVersion {field.value} is more than one minor older than kubeadm 1.{input.target.from}"
	remedy := "Raise it, one minor at a time."
}

findings contains {"message": message, "level": "warning", "blame": [field.at]} if {
	some field in fields
	kube.version(field.value).minor > input.target.to
	problem := $"kubernetesVersion {field.value} is newer than kubeadm 1.{input.target.to}, which does not support it"
	message := $"{problem}. Upgrade kubeadm first."
}
