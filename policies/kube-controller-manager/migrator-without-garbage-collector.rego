# METADATA
# title: The storage version migrator runs without the garbage collector
# description: |
#   From 1.37 that controller is on by default, and the controller manager exits when it cannot build it.
# custom:
#   level: error
#   components: [kube-controller-manager]
#   since: 37
#   triggers: [--enable-garbage-collector]
package rules.migrator_without_garbage_collector

import data.lib.controllers

name := "storage-version-migrator-controller"

findings contains {"blame": ["--enable-garbage-collector", "--controllers"], "message": message} if {
	input.flags["enable-garbage-collector"] == false
	input.gates.StorageVersionMigrator
	controllers.runs([name])
	problem := $"--enable-garbage-collector is false while {name} runs: {input.component} exits as soon as it leads"
	message := $"{problem}. Remove the flag, or add -{name} to --controllers."
}
