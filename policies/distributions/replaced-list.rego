# METADATA
# title: A later key of a distribution replaces a whole list
# description: |
#   A key in a drop-in of k3s's `config.yaml.d` replaces the value that earlier files gave it, unless it ends in `+`. So
#   does the second of two equal keys in one file. Rancher lays a selector's keys over the global ones in the same way,
#   and has no `+`. In Talos, a patch's `feature-gates` replaces an earlier patch's, and a JSON `add` a whole map.
# custom:
#   level: warning
#   components: [k3s, rke2, talos]
#   triggers: [facts.replacedLists]
package rules.replaced_list

findings contains finding if {
	some i, list in input.facts.replacedLists
	at := ["facts.replacedLists", i]
	finding := {
		"message": $"This {list.name} replaces the earlier one, whose items are lost. {remedy(list)}",
		"blame": [at],
		"fix": {"safe": false, "edits": [{"op": "set", "setting": at, "value": $"{list.value}+"} | list.cause == "later"]},
	}
}

remedy(list) := $"Write {list.name}+ to add to it." if {
	list.cause == "later"
} else := "Make one list of the two." if {
	list.cause == "repeated"
} else := "Repeat them here."
