# METADATA
# title: A patch of Talos cannot be applied
# description: |
#   A patch that fails leaves no configuration. A JSON patch fails on a configuration of several documents, which is
#   what Talos generates from 1.12, and on a path that is not there. `$patch: delete` fails on what is absent, as
#   `cluster.apiServer` is from a worker. talhelper expands variables in its patches, so the directive is `$$patch`
#   there.
# custom:
#   level: error
#   components: [talos]
#   triggers: [facts.failedPatches]
package rules.talos_patch_fails

findings contains {"message": message(patch), "blame": [["facts.failedPatches", i]], "fix": fix(patch, i)} if {
	some i, patch in input.facts.failedPatches
}

message(patch) := $"{problem}: talosctl refuses it. Write it as a strategic patch." if {
	patch.cause == "documents"
	problem := "A JSON patch cannot be applied to a configuration of several documents, as Talos generates from 1.12"
} else := $"The configuration has no {patch.name}: the JSON patch fails. {remedy}" if {
	patch.cause == "path"
	remedy := "Add the map or list that holds the value first, or give the patch only to the machines that have it."
} else := $"The configuration has no {patch.name} to delete: the patch fails. {remedy}" if {
	patch.cause == "delete"
	remedy := "Remove the deletion, or give the patch only to the machines that have it."
} else := "An earlier patch gives this key a value of another type: the two cannot be merged. Make them alike." if {
	patch.cause == "type"
} else := "talhelper takes $patch for a variable that is not set, and stops. Write $$patch." if {
	patch.cause == "unescaped"
} else := "talosctl expands no variable, so it refuses $$patch as an unknown key. Write $patch." if {
	patch.cause == "escaped"
} else := "talhelper takes each patch as a string, and refuses this one. Start it with |- on the line of its dash." if {
	patch.cause == "unquoted"
} else := "The file has this document twice: Talos refuses it. Merge the two, or make two patches of them." if {
	patch.cause == "twice"
} else := $"A JSON patch has no operation \"{patch.name}\": it fails. Write add, remove or replace." if {
	patch.cause == "op"
} else := $"The key {patch.name} is given twice: Talos refuses the file. Merge the two."

spellings := {"unescaped": "$$patch", "escaped": "$patch"}

fix(patch, i) := {"safe": false, "edits": [edit |
	edit := {"op": "set", "setting": ["facts.failedPatches", i], "value": spellings[patch.cause]}
]}
