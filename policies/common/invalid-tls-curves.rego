# METADATA
# title: A TLS curve is unknown or repeated
# description: |
#   The curves for the key exchange are given by their numbers in IANA's registry, each once. A component takes those
#   that its release of Go has. As that grows, a number that kubevet does not know is a warning.
# custom:
#   level: error
#   components: [kube-apiserver, kube-controller-manager, kube-scheduler, kubelet]
#   since: 36
#   triggers: [--tls-curve-preferences, config.tlsCurvePreferences]
package rules.invalid_tls_curves

import data.lib.startup

# Source: the CurveID constants of Go 1.26.
known := {23, 24, 25, 29, 4587, 4588, 4589}

remedy := "Use numbers such as 29 for X25519, 23 for P-256 and 4588 for X25519MLKEM768."

curves["config.tlsCurvePreferences"] := input.config.tlsCurvePreferences

curves["--tls-curve-preferences"] := [to_number(item) | some item in split(text, ",")] if {
	not input.flags["secure-port"] == 0
	text := input.flags["tls-curve-preferences"]
	regex.match(`^(0|-?[1-9]\d*)(,(0|-?[1-9]\d*))*$`, text)
}

findings contains startup.refusal([setting], $"\{{setting}} has {curve}, which is no curve", remedy) if {
	some setting, list in curves
	some curve in list
	is_number(curve)
	impossible(curve)
}

findings contains {"level": "warning", "blame": [setting], "message": message} if {
	some setting, list in curves
	some curve in list
	is_number(curve)
	not impossible(curve)
	not curve in known
	message := $"\{{setting}} has {curve}: {input.component} refuses to start unless its Go has that curve. {remedy}"
}

findings contains startup.refusal([setting], $"\{{setting}} has {list[later]} twice", "Give each once.") if {
	some setting, list in curves
	some [later, _] in kube.repeats([$"{curve}" | some curve in list])
}

# The curves below 23 are withdrawn.
impossible(curve) if curve < 23

impossible(curve) if curve > 65535
