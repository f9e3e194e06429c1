# METADATA
# title: A flag of an audit backend has a value that the API server refuses
# description: |
#   The API server checks the `--audit-log-*` flags once `--audit-log-path` is set, and the `--audit-webhook-*`
#   flags once `--audit-webhook-config-file` is. It checks the batch flags only in the `batch` mode.
# custom:
#   level: error
#   components: [kube-apiserver]
#   triggers: [--audit-log-path, --audit-webhook-config-file]
package rules.invalid_audit_flags

import data.lib.startup

switches := {"--audit-log": "--audit-log-path", "--audit-webhook": "--audit-webhook-config-file"}

backends contains backend if {
	some backend, switch in switches
	startup.given(switch)
}

versions := ["audit.k8s.io/v1"] if {
	input.minor >= 24
} else := ["audit.k8s.io/v1", "audit.k8s.io/v1beta1", "audit.k8s.io/v1alpha1"]

choices[[backend, "mode"]] := ["batch", "blocking", "blocking-strict"] if some backend in backends

choices[[backend, "version"]] := versions if some backend in backends

choices[["--audit-log", "format"]] := ["json", "legacy"] if "--audit-log" in backends

findings contains refusal(backend, [flag], $"{flag} is \"{value}\"", $"Use {concat(" or ", allowed)}.") if {
	some [backend, name], allowed in choices
	flag := $"{backend}-{name}"
	value := startup.value(flag)
	not value in allowed
}

findings contains refusal("--audit-log", [flag], $"{flag} is negative", "Use 0 or more.") if {
	"--audit-log" in backends
	some flag in ["--audit-log-maxage", "--audit-log-maxbackup", "--audit-log-maxsize"]
	startup.value(flag) < 0
}

findings contains refusal(backend, blame, $"{blame[0]} is {value}", "Use a value above 0.") if {
	some backend in backends
	some names in positive(backend)
	blame := [$"{backend}-{name}" | some name in names]
	value := startup.value(blame[0])
	value <= 0
}

findings contains refusal(backend, [batch, event], $"{batch} is less than {event}", "Let a batch hold an event.") if {
	some backend in backends
	batch := $"{backend}-truncate-max-batch-size"
	event := $"{backend}-truncate-max-event-size"
	startup.value(batch) < startup.value(event)
}

# Each is a flag that must be above zero, followed by the flags that make it so.
positive(backend) := ({["truncate-max-event-size"]} | batched) | throttled if {
	batched := {[name, "mode"] |
		startup.value($"{backend}-mode") == "batch"
		some name in ["batch-buffer-size", "batch-max-size"]
	}
	throttled := {[name, "mode", "batch-throttle-enable"] |
		count(batched) > 0
		startup.value($"{backend}-batch-throttle-enable")
		some name in ["batch-throttle-qps", "batch-throttle-burst"]
	}
}

refusal(backend, blame, problem, remedy) := startup.refusal(
	array.concat(blame, [startup.presence(switches[backend])]),
	problem,
	remedy,
)
