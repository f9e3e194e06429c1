# METADATA
# title: A container cannot reach a file that its component names
# description: |
#   A component in a container sees only what is mounted into it, and Kubernetes' images hold no configuration.
#   kubeadm mounts its certificates, but nothing that `extraArgs` names: that takes an `extraVolumes` entry.
# custom:
#   level: error
#   triggers: [facts.unmountedFiles, facts.readOnlyFiles]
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

verdict(file) := ["warning", "it is written inside the container, and lost with it", ""] if {
	file.use == "write"
} else := ["warning", names.refused, " Only a warning: the image may hold the file."] if {
	not image.mirrored
} else := ["error", $"{input.component} cannot connect to it", ""] if {
	file.use == "socket"
} else := ["error", names.refused, ""]

remedy := "Add its folder to extraVolumes." if {
	input.launcher == "kubeadm"
} else := "Mount its folder into the container."
