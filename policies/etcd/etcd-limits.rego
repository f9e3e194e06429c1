# METADATA
# title: One of etcd's limits is out of range
# description: |
#   `--quota-backend-bytes` and `--max-request-bytes` are bytes. etcd starts with a quota that its empty database
#   exceeds, and then takes no write. It advises a quota of at most 8 GiB, and requests of at most 10 MiB.
# custom:
#   level: error
#   components: [etcd]
#   triggers: [
#     --quota-backend-bytes, --max-request-bytes, --max-txn-ops, --compact-hash-check-time,
#     --experimental-compact-hash-check-time, --distributed-tracing-sampling-rate,
#     --experimental-distributed-tracing-sampling-rate, --max-learners,
#     --corrupt-check-time, --experimental-corrupt-check-time,
#     ]
package rules.etcd_limits

import data.lib.etcd
import data.lib.startup

mebibyte := 1048576

stated(flag) := $"{flag} is {startup.value(flag)}"

findings contains {"level": level, "blame": [flag], "message": $"{stated(flag)}{problem}"} if {
	some flag in ["--quota-backend-bytes", "--max-request-bytes", "--max-txn-ops"]
	[level, problem] := fault(flag, startup.value(flag))
}

findings contains startup.refusal([flag], stated(flag), "Give a duration above 0.") if {
	some flag in ["--compact-hash-check-time", "--experimental-compact-hash-check-time"]
	kube.duration(startup.value(flag)) <= 0
}

findings contains startup.refusal([rate, switch], stated(rate), "Give a number from 0 to 1000000.") if {
	some start in ["--", "--experimental-"]
	[rate, switch] := [$"{start}distributed-tracing-sampling-rate", $"{start}enable-distributed-tracing"]
	startup.value(switch)
	outside(startup.value(rate))
}

findings contains startup.refusal(["--max-learners"], stated("--max-learners"), "Give 0 or more.") if {
	input.flags["max-learners"] < 0
}

findings contains startup.refusal([flag], stated(flag), "Give a duration above 0, or 0 for no checks.") if {
	etcd.minor >= 6
	some flag in ["--corrupt-check-time", "--experimental-corrupt-check-time"]
	kube.duration(startup.value(flag)) < 0
}

fault("--quota-backend-bytes", size) := ["error", problem] if {
	size > 0
	size <= 16384
	problem := " bytes, which an empty database exceeds: etcd takes no write. 8 GiB is 8589934592."
} else := ["warning", " bytes, after which etcd takes no write. The default is 2 GiB, or 2147483648."] if {
	size > 0
	size < 10 * mebibyte
} else := ["warning", ", above the 8 GiB (8589934592) that etcd advises: recovery and defragmentation get slow."] if {
	size > 8192 * mebibyte
}

fault("--max-request-bytes", size) := ["error", problem] if {
	etcd.minor >= 6
	size <= 32
	problem := " bytes, too few for etcd to announce itself: it never serves. 10 MiB is 10485760."
} else := ["warning", " bytes, so etcd refuses objects that the API server takes. The default is 1572864."] if {
	size < mebibyte
} else := ["note", ", above the 10 MiB (10485760) that etcd advises: a large request holds up all others."] if {
	size > 10 * mebibyte
}

fault("--max-txn-ops", 0) := ["warning", ", so etcd refuses every transaction. The default is 128."]

outside(rate) if rate < 0

outside(rate) if rate > 1000000
