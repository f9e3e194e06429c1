# METADATA
# title: Two of etcd's settings exclude each other, or one needs another
# description: |
#   etcd 3.6 has an experimental flag and its successor, a flag or a feature gate, side by side, and takes only one of
#   the two. Persisting lease checkpoints needs the checkpoints, and the version 2 API needs its store.
#   The write-ahead log needs a folder of its own.
# custom:
#   level: error
#   components: [etcd]
#   triggers: [--experimental-*, --feature-gates, --v2-deprecation, --wal-dir]
package rules.etcd_conflicting_settings

import data.lib.etcd
import data.lib.startup

graduated := [
	"bootstrap-defrag-threshold-megabytes", "compact-hash-check-time", "compaction-batch-limit",
	"compaction-sleep-interval", "corrupt-check-time", "distributed-tracing-address", "distributed-tracing-instance-id",
	"distributed-tracing-sampling-rate", "distributed-tracing-service-name", "downgrade-check-time",
	"enable-distributed-tracing", "memory-mlock", "peer-skip-client-san-verification", "snapshot-catchup-entries",
	"warning-apply-duration", "warning-unary-request-duration", "watch-progress-notify-interval",
]

gated := {
	"--experimental-compact-hash-check-enabled": "CompactHashCheck",
	"--experimental-enable-lease-checkpoint": "LeaseCheckpoint",
	"--experimental-enable-lease-checkpoint-persist": "LeaseCheckpointPersist",
	"--experimental-initial-corrupt-check": "InitialCorruptCheck",
	"--experimental-stop-grpc-service-on-defrag": "StopGRPCServiceOnDefrag",
	"--experimental-txn-mode-write-with-shared-buffer": "TxnModeWriteWithSharedBuffer",
}

findings contains startup.refusal([startup.presence(old), startup.presence(new)], problem, remedy) if {
	etcd.minor == 6
	some name in graduated
	[old, new] := [$"--experimental-{name}", $"--{name}"]
	input.written[old]
	input.written[new]
	not unset_by_zero(name)
	problem := $"{old} and {new} are both set"
	remedy := "Keep the second."
}

findings contains startup.refusal([startup.presence(flag), $"gates.{gate}"], problem, remedy) if {
	etcd.minor == 6
	some flag, name in gated
	input.written[flag]

	# etcd looks for the name anywhere in the text of the gates.
	some gate in gated
	contains(gate, name)
	input.written[$"gates.{gate}"]
	problem := $"{flag} is set beside {gate} in --feature-gates"
	remedy := "Use only the feature gate, or only the flag."
}

findings contains startup.refusal([persists], problem, "Turn on the lease checkpoints too.") if {
	input.closed
	count(switches("--experimental-enable-lease-checkpoint")) == 0
	some persists in switches("--experimental-enable-lease-checkpoint-persist")
	problem := $"{trim_prefix(persists, "gates.")} is on, and lease checkpoints are not"
}

findings contains startup.refusal(["--enable-v2", "--v2-deprecation"], problem, "Remove one of them.") if {
	input.flags["enable-v2"]
	some stage in input.flags["v2-deprecation"]
	stage != "not-yet"
	problem := $"--enable-v2 is on, and --v2-deprecation is {stage}"
}

findings contains startup.refusal(["--wal-dir", "--data-dir"], problem, "Give the log a folder of its own.") if {
	startup.given("--wal-dir")
	trim_right(input.flags["wal-dir"], "/") == trim_right(input.flags["data-dir"], "/")
	problem := "--wal-dir is the same folder as --data-dir, which a new log would replace"
}

# What turns a feature on: its experimental flag, or its gate.
switches(flag) := {flag | startup.value(flag) == true} | {$"gates.{gated[flag]}" | input.gates[gated[flag]] == true}

unset_by_zero("warning-unary-request-duration") if {
	some flag in ["--warning-unary-request-duration", "--experimental-warning-unary-request-duration"]
	kube.duration(startup.value(flag)) == 0
}
