# METADATA
# title: A flag of the control plane needs a feature gate that is off
# description: |
#   A new flag often arrives behind a gate that is off by default. The component knows the flag, and refuses to
#   start until the gate is on.
# custom:
#   level: error
#   components: [kube-apiserver, kube-controller-manager, kube-scheduler]
#   triggers: [
#     --audit-dynamic-configuration, --authentication-config, --authorization-config, --log-json-*, --log-text-*,
#     --logging-format, --peer-*, --requestheader-uid-headers, --service-account-jwks-uri,
#     --service-account-signing-endpoint, --tracing-config-file,
#     ]
package rules.flag_needs_feature_gate

import data.lib.startup

gates := {
	"--audit-dynamic-configuration": "DynamicAuditing",
	"--authentication-config": "StructuredAuthenticationConfiguration",
	"--authorization-config": "StructuredAuthorizationConfiguration",
	"--log-json-info-buffer-size": "LoggingAlphaOptions",
	"--log-json-split-stream": "LoggingAlphaOptions",
	"--log-text-info-buffer-size": "LoggingAlphaOptions",
	"--log-text-split-stream": "LoggingAlphaOptions",
	"--logging-format": "LoggingBetaOptions",
	"--peer-advertise-ip": "UnknownVersionInteroperabilityProxy",
	"--peer-advertise-port": "UnknownVersionInteroperabilityProxy",
	"--peer-ca-file": "UnknownVersionInteroperabilityProxy",
	"--requestheader-uid-headers": "RemoteRequestHeaderUID",
	"--service-account-jwks-uri": "ServiceAccountIssuerDiscovery",
	"--service-account-signing-endpoint": "ExternalServiceAccountTokenSigner",
	"--tracing-config-file": "APIServerTracing",
}

findings contains object.union(refusal, {"fix": {"safe": false, "edits": [edit]}}) if {
	some flag, gate in gates
	input.gates[gate] == false
	input.written[flag]
	in_use(flag)
	refusal := startup.refusal(
		[flag, $"gates.{gate}"],
		$"{flag} needs the feature gate {gate}, which is off",
		$"Add {gate}=true to --feature-gates, or remove the flag.",
	)
	edit := {"op": "set", "setting": $"gates.{gate}", "value": true}
}

in_use(flag) if {
	not startup.value(flag) in {"", [], false, "0", 0, "text"}
	not ignored(flag)
}

ignored("--tracing-config-file") if input.minor < 25
