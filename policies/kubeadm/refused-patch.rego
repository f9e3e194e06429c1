# METADATA
# title: A patch of kubeadm or kind cannot be applied, or leaves a pod that cannot run
# description: |
#   kubeadm takes a patch's type from its file's name, and stops on one that does not fit. A JSON patch fails on a path
#   that the generated pod, or kind's generated configuration, does not have. A `+merge` patch replaces every list, and
#   any patch replaces `command`.
# custom:
#   level: error
#   triggers: [facts.refusedPatches, facts.mixedFlags]
package rules.refused_patch

findings contains {"message": message(patch), "level": level(patch), "blame": [["facts.refusedPatches", i]]} if {
	some i, patch in input.facts.refusedPatches
}

findings contains {"message": text, "blame": [["facts.mixedFlags", i]]} if {
	some i, flag in input.facts.mixedFlags
	flag.name == "patches"
	text := $"{input.command} does not take --patches beside --config: kubeadm stops. Set patches.directory in the file."
}

level(patch) := "warning" if {
	patch.cause == "missing-env"
} else := "error"

message(patch) := $"{words[0]}: {patch.by} stops. {words[1]}" if {
	words := stops(patch)[patch.cause]
} else := leaves(patch)[patch.cause] if {
	leaves(patch)[patch.cause]
} else := $"The patch cannot be applied, as {patch.value}: {patch.by} stops."

stops(patch) := {
	"missing-path": [$"The JSON patch needs {patch.name}, which is not there", remedy(patch)],
	"missing-env": [$"The pod has no {patch.name} unless the machine sets a proxy", "Add env as a whole list."],
	"argument-list": [
		$"In v1beta4 the arguments are a list, so there is no {patch.name}",
		"Use kubeadmConfigPatches, or add a name and a value at the list's end.",
	],
	"not-operations": ["A file with +json in its name must hold a list of operations", "Name it +strategic."],
	"not-object": [$"This file is read as a {patch.value} patch, which must be a map", "Name a list of operations +json."],
	"empty": ["A +merge patch cannot be a document of comments alone", "Remove the --- that sets them apart."],
	"indented": ["kubeadm trims the first line of a patch, and then this one does not parse", "Do not indent it."],
	"type": [$"What follows the + in {patch.name} is no type of patch", "Write +strategic, +merge or +json."],
	"no-folder": [$"The node {patch.value} has no folder {patch.name}", "Add it to that node's extraMounts."],
	"operations": ["kubeadmConfigPatches takes no list of operations", "Move it to kubeadmConfigPatchesJSON6902."],
	"no-operations": ["This JSON patch is no list of operations", "Move it to kubeadmConfigPatches."],
}

leaves(patch) := {
	"lost-container": concat(" ", [
		$"A +merge patch replaces the list of containers, so {patch.name} has no image and cannot start.",
		"Name the file +strategic.",
	]),
	"other-container": concat(" ", [
		$"The pod has no container {patch.name}, so this adds one without an image: the kubelet refuses the pod.",
		$"Write {patch.value}.",
	]),
	"lost-command": concat(" ", [
		$"A patch replaces the whole command, so the pod runs {patch.value} in place of {patch.name}, and fails.",
		"Put the flags in args.",
	]),
	"lost-volume": concat(" ", [
		$"The patch removes the volume {patch.name}, which the container mounts: the kubelet refuses the pod.",
		"A +strategic patch adds to the list.",
	]),
	"lost-mount": concat(" ", [
		$"The patch removes the mount of {patch.name}, which kubeadm's own flags need: {input.component} cannot start.",
		"A +strategic patch adds to the list.",
	]),
}

remedy(patch) := "kubeadm puts the flags in command, so add to that." if {
	patch.name == "/spec/containers/0/args"
} else := "Correct the path, or add the map or list that holds the value first."
