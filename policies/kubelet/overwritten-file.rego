# METADATA
# title: kubeadm overwrites a file that a script has just written
# description: |
#   `kubeadm init` and `kubeadm join` write `/var/lib/kubelet/config.yaml` and `/var/lib/kubelet/kubeadm-flags.env`
#   anew, so the kubelet never sees what a script has put there before them. Give kubeadm the settings: a
#   KubeletConfiguration or `kubeletExtraArgs` in its `--config` file, or a patch for one node.
# custom:
#   level: warning
#   triggers: [facts.overwrittenFiles]
package rules.overwritten_file

findings contains finding if {
	some i, file in input.facts.overwrittenFiles
	remedy := "Put them in kubeadm's own configuration, or edit the file afterwards."
	finding := {
		"message": $"{file.value} overwrites {file.name} later, so {input.component} never gets these settings. {remedy}",
		"blame": [["facts.overwrittenFiles", i]],
	}
}
