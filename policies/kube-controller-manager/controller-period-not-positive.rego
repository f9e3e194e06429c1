# METADATA
# title: A controller's period is zero or negative
# description: |
#   Zero does not switch these controllers off. The controller manager starts and takes the lead, and exits when it
#   builds the controller. To do without one, name it in `--controllers` with a minus sign.
# custom:
#   level: error
#   components: [kube-controller-manager]
#   triggers: [--horizontal-pod-autoscaler-sync-period, --legacy-service-account-token-*, --attach-detach-*]
package rules.controller_period_not_positive

import data.lib.controllers
import data.lib.startup

findings contains finding("--horizontal-pod-autoscaler-sync-period", []) if {
	controllers.runs(["horizontalpodautoscaling", "horizontal-pod-autoscaler-controller"])
	not input.flags["horizontal-pod-autoscaler-use-rest-clients"] == false
}

findings contains finding("--legacy-service-account-token-clean-up-period", cleaner_gates) if {
	controllers.runs(["legacy-service-account-token-cleaner", "legacy-serviceaccount-token-cleaner-controller"])
}

# From 1.31 this one is checked at the start.
findings contains {"blame": [flag, "--controllers"], "message": message} if {
	input.minor < 31
	flag := "--attach-detach-reconcile-sync-period"
	kube.duration(startup.value(flag)) < 1
	controllers.runs(["attachdetach", "persistentvolume-attach-detach-controller"])
	message := $"{flag} is {startup.value(flag)}: {input.component} exits as soon as it leads. Use 1s or more."
}

cleaner_gates := [] if {
	input.minor >= 30
} else := ["gates.LegacyServiceAccountTokenCleanUp"] if {
	input.gates.LegacyServiceAccountTokenCleanUp
}

finding(flag, gates) := {
	"blame": array.concat([flag, "--controllers"], gates),
	"message": $"{flag} is {startup.value(flag)}: {input.component} exits as soon as it leads. Give a positive duration.",
} if {
	kube.duration(startup.value(flag)) <= 0
}
