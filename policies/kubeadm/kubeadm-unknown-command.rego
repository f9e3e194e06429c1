# METADATA
# title: kubeadm has no such command
# description: |
#   The command is misspelt, lacks its last word, or belongs to another release, as `kubeadm alpha certs` does. kubeadm
#   then fails, or prints its help and does nothing.
# custom:
#   level: error
#   components: [kubeadm]
#   triggers: [facts.unknownCommands]
package rules.kubeadm_unknown_command

import data.lib.names
import data.lib.startup

findings contains {"message": message(command), "blame": [["facts.unknownCommands", i]]} if {
	some i, command in input.facts.unknownCommands
}

message(command) := $"{input.command} does nothing without a subcommand. Add {startup.either(command.choices)}." if {
	command.cause == "missing"
} else := $"{input.command} {command.name} {names.absence(command)}: kubeadm does not run it. {remedy(command)}"

remedy(command) := $"Use {command.replacement}." if {
	command.replacement != ""
} else := $"Did you mean {command.suggestion}?" if {
	command.suggestion != ""
} else := $"`{input.command} --help` lists the commands."
