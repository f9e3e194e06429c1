# METADATA
# title: The kubelet allows every request
# description: |
#   In the mode `AlwaysAllow`, any client that the kubelet authenticates can run commands in its containers. That is
#   the default without `--config`.
# custom:
#   level: warning
#   components: [kubelet]
#   profile: cis
#   tags: [security, cis, cis-4.2.2]
#   security-severity: 8.8
package rules.cis_kubelet_always_allow

import data.lib.cis

findings contains cis.settable("4.2.2", field, name, "Webhook", problem) if {
	cis.kubelet_serves
	input.config.authorization.mode == "AlwaysAllow"
	field := "config.authorization.mode"
	name := cis.spelling(field, "--authorization-mode")
	problem := $"{name} is AlwaysAllow, so kubelet refuses no request"
}
