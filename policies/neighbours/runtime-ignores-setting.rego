# METADATA
# title: The container runtime does not read a setting where it stands
# description: |
#   containerd knows its CRI plugin as `cri` in a file without `version`, as `io.containerd.grpc.v1.cri` with
#   `version = 2`, and as `io.containerd.cri.v1.runtime` and `io.containerd.cri.v1.images` from `version = 3`. It passes
#   over a table of another name and a key that it does not know, and starts with its defaults. CRI-O does the same with
#   a key outside its table.
# custom:
#   level: warning
#   components: [containerd, cri-o]
#   triggers: [facts.ignoredRuntimeSettings]
package rules.runtime_ignores_setting

import data.lib.runtime

findings contains {"message": message, "blame": [["facts.ignoredRuntimeSettings", i]]} if {
	count(runtime.kubelets) > 0
	some i, fact in input.facts.ignoredRuntimeSettings
	matters(fact)
	[problem, remedy] := words(trim_suffix(fact.cause, "-cgroup"), fact)
	message := $"{problem}{loss(fact)}. {remedy}"
}

matters(fact) if fact.by == "CRI-O"

# A stray SystemdCgroup does no harm beside one that counts.
matters(fact) if {
	some major in runtime.releases(fact.by)
	not harmless(fact, input.config.majors[major])
}

harmless(fact, settings) if {
	fact.cause in {"misspelt-cgroup", "misplaced-cgroup"}
	object.get(settings, "SystemdCgroup", true) == true
}

loss(fact) := ", so SystemdCgroup = true is lost and the cgroup driver stays cgroupfs" if {
	endswith(fact.cause, "-cgroup")
} else := ""

words("too-new", fact) := [
	$"{fact.by} ignores [plugins.\"{fact.name}\"] in a file {version(fact.value)}",
	$"Start the file with version = {fact.suggestion}{needs(fact.suggestion)}.",
]

words("too-old", fact) := [
	$"{fact.by} ignores [plugins.{fact.name}] in a file with version = {fact.value}",
	$"Move its settings to {fact.suggestion}.",
]

words("moved", fact) := [
	$"From version = 3, {fact.by} ignores {fact.name} in {fact.value}",
	$"Write it as {fact.suggestion}.",
]

words("unknown", fact) := [
	$"containerd has no plugin {fact.name} and ignores its table",
	$"Did you mean {fact.suggestion}?",
]

words("replaced", fact) := [
	$"{fact.by} lets an imported [plugins.\"{fact.name}\"] replace the whole earlier table",
	"Repeat the runtime's settings here, or move these into the main file.",
]

words("misspelt", fact) := [$"containerd has no option {fact.name} and ignores it", $"Write {fact.suggestion}."]

words("misplaced", fact) := [
	$"containerd ignores {fact.name} in this table",
	"Write SystemdCgroup in the CRI plugin's containerd.runtimes.runc.options.",
] if {
	fact.by != "CRI-O"
} else := [$"CRI-O ignores {fact.name} outside {fact.suggestion}", "Move it there."]

version("1") := "without version = 2"

version("2") := "with version = 2"

needs("2") := ""

needs("3") := " for containerd 2, or write io.containerd.grpc.v1.cri with version = 2 for both"
