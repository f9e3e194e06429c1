# METADATA
# title: An item of a list of k3s or RKE2 does not have the form that it takes
# description: |
#   An item of an `-arg` list is one string, `name=value`. YAML makes a map of `name: value`, and of an unquoted value
#   that ends in a colon. From 1.32 an item of `kubelet-arg` without `=` takes the next item for its value, and
#   drops it. RKE2 skips an `-extra-mount` that is not `host:container`, with `:ro` or `:rw` after it or not.
# custom:
#   level: error
#   components: [k3s, rke2]
#   triggers: [facts.malformedItems]
package rules.malformed_item

findings contains {"message": message, "level": level, "blame": [["facts.malformedItems", i]]} if {
	some i, item in input.facts.malformedItems
	[level, message] := verdict(item)
}

as_string := "Write it as one quoted string, \"name=value\"."

verdict(item) := ["error", $"{problem}: the component refuses to start. {as_string}"] if {
	item.cause == "map"
	problem := $"YAML reads {item.value} as the key of a map, and {item.name} takes strings"
} else := ["warning", $"{item.value} is not name=value, so it is dropped from {item.name}. {as_string}"] if {
	item.cause == "dropped"
} else := ["error", $"{item.value} has no value: {input.component} refuses to start. Give it one, or remove it."] if {
	item.cause == "valueless"
} else := ["warning", $"{problem}, which the component may refuse. Remove it, or write []."] if {
	item.cause == "empty"
	problem := $"{item.value} is empty or has an empty item, and {input.component} makes a flag without a name of that"
} else := ["warning", $"{problem}, and the kubelet does not get it. Write {item.value}=true."] if {
	item.cause == "swallows"
	problem := $"{item.value} has no =, so {input.component} takes the next item for its value"
} else := ["warning", $"{item.value} went from {item.name} in 1.26, so k3s may refuse to start. Remove it."] if {
	item.cause == "removed"
} else := ["warning", $"RKE2 skips {item.value} in {item.name}. Write host:container, or host:container:ro."] if {
	item.cause == "mount"
}
