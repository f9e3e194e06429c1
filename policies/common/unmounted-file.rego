# METADATA
# title: A container cannot reach a file that its component names
# description: |
#   A component in a container sees only what is mounted into it, and Kubernetes' images hold no configuration.
#   kubeadm mounts its certificates, but nothing that `extraArgs` names: that takes an `extraVolumes` entry.
#   A node of kind is a container too, and has only the files of its `extraMounts`.
# custom:
#   level: error
#   triggers:
#     - facts.unmountedFiles
#     - facts.readOnlyFiles
#     - facts.mismountedFiles
#     - facts.displacedMounts
#     - facts.absentFiles
package rules.unmounted_file

import data.lib.image
import data.lib.names

findings contains finding if {
	some i, file in input.facts.unmountedFiles
	[level, outcome, caveat] := verdict(file)
	finding := {
		"message": $"{file.setting} names {file.path}, which is not mounted: {outcome}. {remedy}{caveat}",
		"level": level,
		"blame": [["facts.unmountedFiles", i]],
	}
}

findings contains {"message": message, "blame": [["facts.readOnlyFiles", i]]} if {
	some i, file in input.facts.readOnlyFiles
	problem := $"{file.setting} names {file.path}, on a read-only mount"
	message := $"{problem}: {input.component} cannot write it. Set readOnly: false on the mount."
}

findings contains {"message": message, "blame": [["facts.mismountedFiles", i]]} if {
	some i, file in input.facts.mismountedFiles
	problem := $"{file.setting} names the file {file.path}, and its volume has the type {file.type}"
	message := $"{problem}: {input.component} cannot open it. Give a folder the type Directory, and a file the type File."
}

findings contains {"message": message, "blame": [["facts.displacedMounts", i]]} if {
	some i, mount in input.facts.displacedMounts
	problem := $"A volume of this name replaces kubeadm's own mount of {mount.mountPath}, which {mount.setting} needs"
	message := $"{problem}: {names.refused}. Give it another name in extraVolumes."
}

findings contains {"message": message, "level": level, "blame": [["facts.absentFiles", i]]} if {
	some i, file in input.facts.absentFiles
	[level, caveat] := on_node[file.stock]
	problem := $"{file.setting} needs {file.path} on the node, and nothing puts it there"
	message := $"{problem}: {names.refused}. Add it to the extraMounts of each node that runs it.{caveat}"
}

on_node := {true: ["error", ""], false: ["warning", " Only a warning: the node's image may hold the file."]}

verdict(file) := ["warning", "it is written inside the container, and lost with it", ""] if {
	file.use == "write"
} else := ["warning", names.refused, " Only a warning: the image may hold the file."] if {
	not image.mirrored
} else := ["error", $"{input.component} cannot connect to it", ""] if {
	file.use == "socket"
} else := ["error", names.refused, ""]

remedy := $"Add its folder to {input.traits.mountKey}." if {
	input.traits.mountKey != ""
} else := $"Put the file in {input.traits.mountedFolder}." if {
	input.traits.mountedFolder != ""
} else := "Mount its folder into the container."
