# METADATA
# title: The distribution's own flag overrides a field of the configuration file
# description: |
#   Before 1.32 k3s and RKE2 give the kubelet their settings as flags, and a few stay flags after that. A flag beats
#   every file, so such a field has no effect. An item of the same name replaces the distribution's flag.
# custom:
#   level: warning
#   triggers: [facts.supersededFields]
package rules.superseded_field

findings contains {"message": message, "blame": [["facts.supersededFields", i]]} if {
	some i, flag in input.facts.supersededFields
	problem := $"{flag.field} has no effect on {input.version}, as {input.launcher} passes a flag of its own for it"
	message := $"{problem}. Set --{flag.name} instead."
}
