# METADATA
# title: An extra volume makes a static pod that cannot run
# description: |
#   kubeadm copies `extraVolumes` into the manifest unchecked, and the kubelet then refuses the pod. A volume with the
#   name of an earlier one silently takes its place.
# custom:
#   level: error
#   components: [kubeadm]
#   triggers:
#     - documents.ClusterConfiguration.apiServer.extraVolumes
#     - documents.ClusterConfiguration.controllerManager.extraVolumes
#     - documents.ClusterConfiguration.scheduler.extraVolumes
package rules.kubeadm_extra_volume

import data.lib.kubeadm

paths := [$"ClusterConfiguration.{owner}.extraVolumes" | some owner in ["apiServer", "controllerManager", "scheduler"]]

path_types := ["DirectoryOrCreate", "Directory", "FileOrCreate", "File", "Socket", "CharDevice", "BlockDevice"]

refusal(blame, problem, remedy) := {
	"blame": blame,
	"message": $"{problem}: the kubelet refuses the static pod. {remedy}",
}

findings contains refusal([[volume.at, key]], $"An item of {volume.name} has no {key}", $"Set {key}.") if {
	some volume in kubeadm.items(paths)
	some key in ["name", "hostPath", "mountPath"]
	object.get(volume.value, key, "") == ""
}

findings contains refusal([[volume.at, "name"]], problem, "Use up to 63 lower-case letters, digits and dashes.") if {
	some volume in kubeadm.items(paths)
	volume.value.name != ""
	kube.is_dns_label(volume.value.name) == false
	problem := $"A volume's name cannot be \"{volume.value.name}\""
}

findings contains refusal([[volume.at, "pathType"]], problem, $"Use one of {concat(", ", path_types)}.") if {
	some volume in kubeadm.items(paths)
	volume.value.pathType != ""
	not volume.value.pathType in path_types
	problem := $"pathType cannot be \"{volume.value.pathType}\""
}

findings contains refusal([[volume.at, "hostPath"]], "hostPath holds ..", "Write the path without it.") if {
	some volume in kubeadm.items(paths)
	".." in split(volume.value.hostPath, "/")
}

findings contains refusal(blame, $"Two volumes have the mountPath {list.value[later].mountPath}", "Keep one.") if {
	some list in kubeadm.fields(paths)
	some [later, first] in repeats(list, "mountPath")
	list.value[later].name != list.value[first].name
	blame := [[list.at, later, "mountPath"], [list.at, first, "mountPath"]]
}

findings contains {"message": message, "level": "warning", "blame": blame} if {
	some list in kubeadm.fields(paths)
	some [later, first] in repeats(list, "name")
	blame := [[list.at, later, "name"], [list.at, first, "name"]]
	message := $"Two volumes have the name {list.value[later].name}, so kubeadm mounts only the last. Rename one."
}

repeats(list, key) := kube.repeats([value_of(volume, key) | some volume in list.value])

value_of(volume, key) := volume[key] if {
	volume[key] != ""
} else := null
