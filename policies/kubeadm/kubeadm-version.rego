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
	not is_label(text)
}

findings contains kubeadm.invalid(field, $"That is the version of a package: write {parts[1]}.") if {
	some field in fields
	[parts] := regex.find_all_string_submatch_n(`^(v?1\.\d+\.\d+)-0\d+$`, field.value, 1)
}

findings contains {"message": message, "level": "warning", "blame": [field.at]} if {
	some field in fields
	[parts] := regex.find_all_string_submatch_n(`^(v?1\.\d+\.\d+)-(0|[1-9]\d*\.\d+|150500\.[\d.]+)$`, field.value, 1)
	problem := $"{field.name} {field.value} is the version of a package, and Kubernetes has no images with that tag"
	message := $"{problem}. Write {parts[1]}."
}

findings contains kubeadm.refusal([field.at], problem, remedy) if {
	not upgrades
	some field in fields
	kube.version(field.value).minor < input.target.from - 1
	problem := $"{field.name} {field.value} is more than one minor older than kubeadm 1.{input.target.from}"
	remedy := "Raise it, one minor at a time."
}

findings contains {"message": message, "level": "warning", "blame": [field.at]} if {
	not upgrades
	some field in fields
	kube.version(field.value).minor > input.target.to
	problem := $"{field.name} {field.value} is newer than kubeadm 1.{input.target.to}, which does not support it"
	message := $"{problem}. Upgrade kubeadm first."
}

is_label(text) if regex.match(`^(latest|stable)(-[1-9](\.[1-9]\d?)?)?$`, text)

is_label(text) if {
	input.minor < 18
	regex.match(`^[a-z]+(-[-\w.]+)?$`, text)
}

# Each step of an upgrade is run with the kubeadm of its own version.
upgrades if startswith(input.command, "kubeadm upgrade")
