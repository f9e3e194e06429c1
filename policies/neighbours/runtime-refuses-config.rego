# METADATA
# title: The container runtime refuses its configuration file
# description: |
#   containerd and CRI-O do not start with a file that is not valid TOML. From `version = 2`, containerd also refuses
#   the short name of a plugin, such as `cri`, in `disabled_plugins` and `required_plugins`, and 1.x refuses it in a
#   table's name. Only containerd 2 reads `version = 3`.
# custom:
#   level: error
#   components: [containerd, cri-o]
#   triggers: [facts.refusedRuntimeSettings]
package rules.runtime_refuses_config

import data.lib.runtime

findings contains {"message": message(fact), "level": level(fact), "blame": [at]} if {
	runtime.serves_kubernetes
	some i, fact in input.facts.refusedRuntimeSettings
	holds(fact)
	at := ["facts.refusedRuntimeSettings", i]
}

holds(fact) if fact.by == "CRI-O"

holds(fact) if count(runtime.releases(fact.by)) > 0

# What containerd prints by default differs from release to release.
level(fact) := "error" if {
	fact.by == "CRI-O"
} else := "warning" if {
	input.config.printed
} else := "warning" if {
	fact.cause == "version"
	not refuses_newer_versions
} else := runtime.level(runtime.releases(fact.by))

refuses_newer_versions if {
	release := kube.version(input.config.release)
	release.patch >= {6: 32, 7: 17}[release.minor]
}

message(fact) := $"This is not valid TOML: {fact.value}. {reader(fact)} refuses it{when}." if fact.cause == "syntax"

message(fact) := $"version is the string \"{fact.value}\": containerd refuses to start. Remove the quotes." if {
	fact.cause == "version-type"
}

message(fact) := $"{problem}, which reads none above 2. Write version = 2 with its names, or install containerd 2." if {
	fact.cause == "version"
	problem := $"version = {fact.value} is given to containerd {input.config.release}"
}

message(fact) := $"{problem}: {fact.by} refuses to start. {listed_remedy(fact)}" if {
	fact.cause == "listed-name"
	problem := $"{fact.value} has the short name \"{fact.name}\", and from version = 2 a plugin needs its full one"
}

message(fact) := $"{problem}: {fact.by} refuses to start, and 2.x ignores the table. {table_remedy(fact)}" if {
	fact.cause == "table-name"
	problem := $"[plugins.{fact.name}] is an invalid plugin key with version = {fact.value}"
}

reader(_) := "kind" if input.provider == "kind"

reader(fact) := fact.by if input.provider != "kind"

when := ", if it printed the default of 1.x that the steps edit" if {
	input.config.printed
} else := ""

listed_remedy(fact) := "Remove it, since the kubelet needs the CRI plugin." if {
	[fact.value, fact.name] == ["disabled_plugins", "cri"]
} else := $"Write {fact.suggestion}." if {
	fact.suggestion
} else := "Write it as io.containerd.TYPE.v1.NAME."

table_remedy(fact) := $"Write [plugins.\"{fact.suggestion}\"], with the quotes." if {
	fact.suggestion
} else := "Write the plugin's full name in quotes, as in [plugins.\"io.containerd.runtime.v1.linux\"]."
