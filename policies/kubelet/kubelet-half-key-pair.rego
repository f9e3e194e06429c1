# METADATA
# title: The kubelet has a serving certificate or its key, but not both
# description: |
#   The kubelet makes itself a certificate only if neither `tlsCertFile` nor `tlsPrivateKeyFile` is set. With one of
#   them it cannot serve, and exits. From 1.36 it runs on, so the finding is a warning.
# custom:
#   level: error
#   components: [kubelet]
#   triggers: [config.tlsCertFile, config.tlsPrivateKeyFile]
package rules.kubelet_half_key_pair

findings contains {"level": level, "blame": [$"config.{given}", $"config.{missing}"], "message": message} if {
	not input.config.enableServer == false
	[level, outcome] := result
	some [given, missing] in [["tlsCertFile", "tlsPrivateKeyFile"], ["tlsPrivateKeyFile", "tlsCertFile"]]
	input.config[given] != ""
	input.config[missing] == ""
	message := $"\{config.{given}} is set without {missing}, so kubelet {outcome}. Set both, or neither."
}

result := ["error", "cannot serve and exits"] if {
	input.minor < 36
} else := ["warning", "cannot serve with it"]
