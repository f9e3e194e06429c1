# METADATA
# title: etcd's data is not on its volume
# description: |
#   What a container writes outside its volumes is lost with it, and etcd then starts empty. `--data-dir` is a path in
#   the container, so after a restore into another folder it is enough to change the volume's `hostPath`. kubeadm
#   mounts `etcd.local.dataDir`, whatever `extraArgs` say. A container with no volume for data is
#   taken to need none, unless it is a static pod with Kubernetes' own image.
# custom:
#   level: warning
#   components: [etcd]
#   triggers: [--data-dir, --wal-dir, container]
package rules.etcd_data_folder

import data.lib.etcd

folders[i] := file if {
	not etcd.proxy
	some i, file in input.facts.files
	file.use == "store"
}

mounts := object.get(input, ["container", "spec", "volumeMounts"], [])

stores := [i |
	some i, mount in mounts
	not mount.readOnly
	for_data($"{mount.name} {mount.mountPath}")
]

for_data(name) if not regex.match(`(?i)cert|pki|tls|ssl|conf|secret|script|log|backup|snapshot|time`, name)

findings contains {"blame": [["facts.files", i]], "message": message} if {
	some i, folder in folders
	folder.mounted == false
	problem := $"{folder.setting} is {folder.path}, outside every volume"
	message := $"{problem}: the data is lost with the container. {remedy(folder)}"
}

findings contains {"level": "error", "blame": [["facts.files", i]], "message": message} if {
	some i, folder in folders
	folder.readOnly
	problem := $"{folder.setting} is {folder.path}, on a read-only mount"
	message := $"{problem}: etcd refuses to start. Set readOnly: false on the mount."
}

findings contains {"blame": [["container.spec.volumeMounts", stores[0]], "--data-dir"], "message": message} if {
	input.flags["data-dir"] == ""
	input.closed
	not etcd.proxy
	not input.container.spec.workingDir

	# An image's own entry point may choose the folder.
	input.container.spec.command
	every mount in mounts {
		not endswith(trim_right(mount.mountPath, "/"), ".etcd")
	}
	message := concat(" ", [
		$"--data-dir is not set, so etcd does not write to {mounts[stores[0]].mountPath}:",
		"the data is lost with the container. Set it to that folder.",
	])
}

remedy(folder) := "Set etcd.local.dataDir instead, which kubeadm mounts." if {
	input.launcher == "kubeadm"
	folder.setting == "--data-dir"
} else := $"Put it in {place}, or mount it." if {
	place := [path | some path in folder.writable; for_data(path)][0]
} else := "Put it in a folder that is mounted." if {
	input.container.stock
	input.container.inCluster == false
}
