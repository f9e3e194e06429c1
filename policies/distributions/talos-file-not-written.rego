# METADATA
# title: Talos cannot write a file of machine.files
# description: |
#   Talos creates files only below `/var`, but for static pods and the customization of its container runtime. Any other
#   path, or an operation that it does not know, fails the boot. `talosctl validate` passes both.
# custom:
#   level: error
#   components: [talos]
#   triggers: [facts.unwrittenFiles]
package rules.talos_file_not_written

findings contains {"message": message(file), "blame": [["facts.unwrittenFiles", i]]} if {
	some i, file in input.facts.unwrittenFiles
}

message(file) := $"Talos cannot create {file.name} outside /var: the boot fails. Move it below /var." if {
	file.cause == "folder"
} else := $"The op of {file.name} is \"{file.value}\": the boot fails. Write create, overwrite or append."
