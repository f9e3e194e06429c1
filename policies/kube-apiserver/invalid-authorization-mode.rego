# METADATA
# title: Authorization modes are unknown, repeat, or do not match their files
# description: |
#   `--authorization-mode` names each mode once and in its exact case, and a second such flag adds to the first.
#   The `ABAC` mode goes with `--authorization-policy-file`, and `Webhook` with
#   `--authorization-webhook-config-file`: the API server refuses either half without the other.
# custom:
#   level: error
#   components: [kube-apiserver]
#   triggers: [--authorization-mode, --authorization-policy-file, --authorization-webhook-config-file]
package rules.invalid_authorization_mode

import data.lib.access
import data.lib.startup

files := {"ABAC": "--authorization-policy-file", "Webhook": "--authorization-webhook-config-file"}

modes := input.flags["authorization-mode"] if not startup.given("--authorization-config")

findings contains startup.refusal(
	[["--authorization-mode", i]],
	$"--authorization-mode has no mode \"{mode}\"",
	$"Use {startup.either(access.mode_names)}.{kube.did_you_mean(mode, access.mode_names)}",
) if {
	some i, mode in modes
	is_string(mode)
	not mode in access.mode_names
}

findings contains startup.refusal(
	[["--authorization-mode", later], ["--authorization-mode", first]],
	$"--authorization-mode names {modes[later]} twice",
	"Name it once; a repeated flag adds to the list.",
) if {
	some [later, first] in kube.repeats(modes)
}

findings contains startup.refusal(["--authorization-mode"], "--authorization-mode is empty", "Use Node,RBAC.") if {
	input.minor <= 28
	modes == []
}

findings contains startup.refusal(
	[["--authorization-mode", i], files[mode]],
	$"--authorization-mode has {mode}, but {files[mode]} is not set",
	"Set that flag, or remove the mode.",
) if {
	some i, mode in modes
	startup.empty(files[mode])
}

findings contains startup.refusal(
	[startup.presence(flag), "--authorization-mode"],
	$"{flag} is set, but --authorization-mode lacks {mode}",
	$"Add {mode} to the modes, or remove the flag.",
) if {
	is_array(modes)
	some mode, flag in files
	startup.given(flag)
	not mode in modes
}
