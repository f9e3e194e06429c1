# METADATA
# title: A patch of kubeadm or kind is never applied
# description: |
#   kubeadm passes over a file whose name has no target of its release, or ends in neither `.yaml` nor `.json`. kind
#   passes over a patch whose `kind` or `apiVersion` is not what it writes, which is v1beta3 from 1.23 and v1beta4 from
#   1.36. Its first control-plane node runs `kubeadm init`, and all others read only a JoinConfiguration.
# custom:
#   level: warning
#   components: [kubeadm]
#   triggers: [facts.ignoredPatches]
package rules.ignored_patch

findings contains {"message": $"{words[0]}. {words[1]}", "blame": [["facts.ignoredPatches", i]]} if {
	some i, patch in input.facts.ignoredPatches
	words := explanations(patch, object.get(patch, "suggestion", ""))[patch.cause]
}

explanations(patch, meant) := {
	"future": [$"kubeadm ignores {patch.name}: the target {patch.value} does not exist until {meant}", "Upgrade first."],
	"extension": [$"kubeadm ignores {patch.name}, as its extension is not .yaml or .json", $"Rename it to {meant}."],
	"target": [$"kubeadm ignores {patch.name}, as its name starts with no target", $"Start it with {meant}."],
	"kindless": ["This patch has no kind, so it is never applied", kind_remedy(meant, "Add kind: ")],
	"kind": [$"kind writes no {patch.name}, so this patch is never applied", kind_remedy(meant, "Write ")],
	"version": [other_version(patch), "Remove its apiVersion, so that it applies to any."],
	"json-version": [other_version(patch), "Remove its group and version, or add a patch for that version."],
	"joins": [$"The node {patch.value} joins the cluster, so its {patch.name} is never used", "Write JoinConfiguration."],
	"initialises": [
		$"The node {patch.value} runs kubeadm init, so its {patch.name} is never used",
		"Write InitConfiguration.",
	],
	"not-first": [
		$"The node {patch.value} gets the first control-plane node's {patch.name}, so this patch is never used",
		not_first_remedy(patch.name),
	],
	"map": [
		$"kind drops {patch.name} here, as it is a map in a patch that names v1beta4",
		"Write a list of name and value pairs, or remove the apiVersion.",
	],
	"no-list": [$"kind drops {patch.name} here, as it is no list", "Write a list."],
	"nameless": [$"kind drops this item of {patch.name}, as it has no name", "Write name and value."],
	"valueless": [$"kind drops {patch.name}, as it has no value", "Give it one."],
	"repeated": [$"kind keeps only the last {patch.name} of this list", "Give it once, or use a JSON patch."],
}

other_version(patch) := $"This patch is for {patch.name}, so it is not applied: {written}" if {
	written := $"for {input.version} kind writes {patch.value}"
}

kind_remedy(meant, verb) := $"{verb}{meant}." if {
	meant != ""
} else := "kind patches only kubeadm's three kinds, KubeletConfiguration and KubeProxyConfiguration."

not_first_remedy(kind) := "Move it to the top level, or use kubeletExtraArgs in a JoinConfiguration." if {
	kind == "KubeletConfiguration"
} else := "Move it to the top level."
