# METADATA
# title: A number or duration is outside the range that the component accepts
# description: |
#   The flag's type allows the value, but the component checks its range at start and exits.
# custom:
#   level: error
#   components: [kube-apiserver, kube-controller-manager, kube-scheduler, kubelet, kube-proxy]
#   triggers: [
#     --apiserver-count, --attach-detach-*, --concurrent-*, --goaway-chance, --identity-lease-*,
#     --livez-grace-period, --log-flush-frequency, --max-*, --min-request-timeout, --mirroring-*, --request-timeout,
#     --secure-port, --shutdown-*, --storage-initialization-timeout,
#     ]
package rules.flag_out_of_range

import data.lib.startup

# A range's ends are allowed. For a duration they are in seconds. `since` is the first minor that checks it.
ranges["kube-apiserver"] := {
	"apiserver-count": {"min": 1},
	"goaway-chance": {"min": 0, "max": 0.02, "since": 31},
	"identity-lease-duration-seconds": {"min": 1},
	"identity-lease-renew-interval-seconds": {"min": 1},
	"livez-grace-period": {"min": 0, "since": 31},
	"max-mutating-requests-inflight": {"min": 0, "since": 31},
	"max-requests-inflight": {"min": 0, "since": 31},
	"min-request-timeout": {"min": 0, "since": 31},
	"request-timeout": {"min": 0, "since": 31},
	"secure-port": {"min": 1, "max": 65535},
	"shutdown-delay-duration": {"min": 0, "since": 31},
	"shutdown-watch-termination-grace-period": {"min": 0, "since": 31},
	"storage-initialization-timeout": {"min": 0},
}

ranges["kube-controller-manager"] := {
	"attach-detach-reconcile-sync-period": {"min": 1, "since": 31},
	"concurrent-cron-job-syncs": {"min": 1},
	"concurrent-daemonset-syncs": {"min": 1},
	"concurrent-device-taint-eviction-syncs": {"min": 1},
	"concurrent-ephemeralvolume-syncs": {"min": 1},
	"concurrent-horizontal-pod-autoscaler-syncs": {"min": 1},
	"concurrent-job-syncs": {"min": 1},
	"concurrent-resourceclaim-syncs": {"min": 1},
	"concurrent-service-endpoint-syncs": {"min": 1, "max": 50},
	"concurrent-statefulset-syncs": {"min": 1},
	"max-endpoints-per-slice": {"min": 1, "max": 1000},
	"mirroring-concurrent-service-endpoint-syncs": {"min": 1, "max": 50},
	"mirroring-max-endpoints-per-subset": {"min": 1, "max": 1000},
	"secure-port": {"min": 0, "max": 65535},
}

ranges["kube-scheduler"] := {"secure-port": {"min": 0, "max": 65535}}

findings contains startup.refusal([$"--{name}"], $"--{name} is {value}", remedy(range, value)) if {
	some name, range in ranges[input.component]
	value := input.flags[name]
	outside(amount(value), range)
	input.minor >= object.get(range, "since", 0)
}

findings contains startup.refusal(["--log-flush-frequency"], $"--log-flush-frequency is {value}", "Use 1s or so.") if {
	input.minor >= 24
	value := input.flags["log-flush-frequency"]
	kube.duration(value) <= 0
	not flushes_by_field
}

# Once the flag sets a field, node-logging reports it.
flushes_by_field if input.written["config.logging.flushFrequency"]

amount(value) := value if is_number(value)

amount(value) := kube.duration(value)

outside(number, range) if number < range.min

outside(number, range) if number > range.max

remedy(range, value) := $"Use a value from {range.min} to {range.max}." if {
	"max" in object.keys(range)
} else := $"Use {range.min}s or more." if {
	is_string(value)
} else := $"Use {range.min} or more."
