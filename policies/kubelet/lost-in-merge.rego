# METADATA
# title: A setting is lost when the kubelet merges its drop-ins
# description: |
#   From 1.32, `--config-dir` turns an empty list in the main file back into its default, even if the folder is empty.
#   Before 1.32, `resolvConf` has no effect in a drop-in.
# custom:
#   level: warning
#   components: [kubelet]
#   triggers: [facts.lostFields]
package rules.lost_in_merge

findings contains {"message": message(field), "blame": [["facts.lostFields", i]]} if {
	some i, field in input.facts.lostFields
}

message(field) := $"{field.name} is empty, so with --config-dir kubelet uses its default. Set it in a drop-in." if {
	field.cause == "empty"
} else := $"Before 1.32 kubelet ignores {field.name} in a drop-in. Set it in the file of --config."
