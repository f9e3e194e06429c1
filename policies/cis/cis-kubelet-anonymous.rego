# METADATA
# title: The kubelet accepts anonymous requests
# description: |
#   The kubelet's API runs commands in containers and reads their logs. Anonymous requests are accepted by default
#   without `--config`, and refused by default with it.
# custom:
#   level: warning
#   components: [kubelet]
#   profile: cis
#   tags: [security, cis, cis-4.2.1]
#   security-severity: 8.1
package rules.cis_kubelet_anonymous

import data.lib.cis

findings contains cis.settable("4.2.1", field, name, false, problem) if {
	cis.kubelet_serves
	input.config.authentication.anonymous.enabled == true
	field := "config.authentication.anonymous.enabled"
	name := cis.spelling(field, "--anonymous-auth")
	problem := $"{name} is true, so kubelet accepts requests without credentials"
}
