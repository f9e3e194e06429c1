# METADATA
# title: Authorization flags beside an authorization file
# description: |
#   `--authorization-config` replaces `--authorization-mode` and the `--authorization-webhook-*` flags. The API
#   server refuses to start if it is given both, even when they agree. kubeadm 1.29 always adds
#   `--authorization-mode`; later releases leave it out beside the file.
# custom:
#   level: error
#   components: [kube-apiserver]
#   since: 29
#   triggers: [--authorization-config]
package rules.conflicting_authorization_flags

import data.lib.startup

findings contains finding if {
	startup.given("--authorization-config")
	some flag, _ in input.written
	replaced(flag)
	finding := object.union(
		startup.refusal(
			[startup.presence(flag), startup.presence("--authorization-config")],
			$"{flag} is set beside --authorization-config",
			remedy(flag),
		),
		{"fix": {"safe": false, "edits": [{"op": "remove", "setting": flag}]}},
	)
}

replaced("--authorization-mode")

replaced(flag) if startswith(flag, "--authorization-webhook-")

generated(flag) if {
	some arg in input.facts.args
	arg.generated
	flag == $"--{arg.name}"
}

remedy(flag) := "kubeadm adds the flag on this version: remove it with a patch, or upgrade first." if {
	generated(flag)
	input.launcher == "kubeadm"
} else := $"{input.launcher} adds the flag itself on this version, so the file cannot be used." if {
	generated(flag)
} else := $"Remove {flag}, and describe the authorizers in the file."
