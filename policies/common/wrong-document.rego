# METADATA
# title: A file does not hold the kind of document that is expected
# description: |
#   Each setting that names a configuration file takes one kind of document. A common slip is to give `--config` a
#   kubeconfig, or `--kubeconfig` a component's configuration.
# custom:
#   level: error
#   triggers: [facts.wrongDocuments]
package rules.wrong_document

import data.lib.names

findings contains finding if {
	some i, file in input.facts.wrongDocuments
	[level, outcome] := verdict(file)
	remedy := $"It must hold {noun(file.expected[0])}."
	finding := {
		"message": $"{file.path}, named by {file.setting}, {content(file)}: {outcome}. {remedy}",
		"level": level,
		"blame": [["facts.wrongDocuments", i]],
	}
}

noun(kind) := "a kubeconfig" if {
	kind == "Config"
} else := "etcd's settings, as keys of YAML" if {
	kind == "etcd's configuration"
} else := $"the kind {kind}"

content(file) := $"holds {noun(file.kind)}" if {
	file.cause == "kind"
} else := {
	"empty": "is empty",
	"documentless": "holds no document",
	"kindless": "has no kind",
	"format": "holds other text in place of YAML or JSON",
}[file.cause]

# A kubeconfig needs no kind, and an empty one is often there to be filled in. Admission files have an older form
# without a kind. PodSecurity takes its defaults only from a file without a byte in it.
verdict(file) := ["warning", "from 1.32 kubelet refuses to start"] if {
	[file.setting, file.cause] == ["--config-dir", "kind"]
	input.minor < 32
} else := ["warning", "etcd finds nothing in it"] if {
	input.component == "etcd"
	file.cause != "format"
} else := ["error", names.refused] if {
	file.cause in {"kind", "format"}
} else := ["error", names.refused] if {
	file.cause == "documentless"
	file.expected[0] == "PodSecurityConfiguration"
} else := ["warning", $"{input.component} finds nothing in it"] if {
	file.expected == ["Config"]
} else := ["error", names.refused] if {
	not regex.match(`(?i)admission`, file.setting)
} else := ["error", names.refused] if {
	[file.setting, file.cause] == ["--admission-control-config-file", "kindless"]
	every key in file.keys {
		not key in {"imagePolicy", "podNodeSelectorPluginConfig"}
	}
}
