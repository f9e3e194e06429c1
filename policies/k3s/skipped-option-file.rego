# METADATA
# title: k3s or RKE2 does not read a file of options, or a part of one
# description: |
#   Of `config.yaml.d` they read only the files whose names end in `.yaml` or `.yml`, and of each file only the first
#   document.
# custom:
#   level: warning
#   components: [k3s, rke2]
#   triggers: [facts.skippedOptionFiles]
package rules.skipped_option_file

findings contains {"message": message(file), "blame": [["facts.skippedOptionFiles", i]]} if {
	some i, file in input.facts.skippedOptionFiles
}

message(file) := $"{input.component} reads only the first document of {file.name}. Remove the --- above this line." if {
	file.cause == "document"
} else := $"{input.component} does not read {file.name}, so its options have no effect. End its name in .yaml."
