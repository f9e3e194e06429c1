# METADATA
# title: The settings of leader election cannot work
# description: |
#   A leader must give up before its lease runs out, and must have time to try more than once: the lease is longer
#   than the deadline for renewing it, which is over 1.2 times the period between tries. The lock is a Lease. Locks
#   on Endpoints and ConfigMaps went in 1.24, and their bridges `endpointsleases` and `configmapsleases` in 1.28.
#   If the API server refuses the lock's name or namespace, the component runs and never leads.
# custom:
#   level: error
#   components: [kube-apiserver, kube-controller-manager, kube-scheduler]
#   triggers: [--leader-elect-*, config.leaderElection, --coordinated-leadership-*]
package rules.invalid_leader_election

import data.lib.startup

flags := {
	"leaseDuration": "lease-duration",
	"renewDeadline": "renew-deadline",
	"retryPeriod": "retry-period",
	"resourceLock": "resource-lock",
	"resourceName": "resource-name",
	"resourceNamespace": "resource-namespace",
}

settings[field] := {"name": $"config.leaderElection.{field}", "value": value} if {
	input.config.leaderElection.leaderElect
	some field, value in input.config.leaderElection
}

settings[field] := {"name": name, "value": startup.value(name)} if {
	some field, flag in flags
	name := $"--{prefix}-{flag}"
}

prefix := "coordinated-leadership" if input.component == "kube-apiserver"

prefix := "leader-elect" if {
	input.component == "kube-controller-manager"
	input.flags["leader-elect"]
}

switch := {
	"kube-apiserver": [],
	"kube-controller-manager": ["--leader-elect"],
	"kube-scheduler": ["config.leaderElection.leaderElect"],
}[input.component]

locks := ["leases"] if {
	input.minor >= 28
} else := ["leases", "endpointsleases", "configmapsleases"] if {
	input.minor >= 24
} else := ["leases", "endpointsleases", "configmapsleases", "endpoints", "configmaps"]

findings contains refusal([field], "is not above zero", "Give a positive duration.") if {
	input.component != "kube-apiserver"
	some field in ["leaseDuration", "renewDeadline", "retryPeriod"]
	seconds(field) <= 0
}

findings contains refusal(
	["leaseDuration", "renewDeadline"],
	$"is not longer than {shown("renewDeadline")}",
	"Lengthen the lease, or shorten the deadline.",
) if {
	compares_lease
	seconds("leaseDuration") <= seconds("renewDeadline")
}

findings contains refusal(
	["renewDeadline", "retryPeriod"],
	$"is not over 1.2 times {shown("retryPeriod")}",
	"Lengthen the deadline, or shorten the period.",
) if {
	input.component != "kube-apiserver"
	seconds("renewDeadline") > 0
	seconds("renewDeadline") * 10 <= seconds("retryPeriod") * 12
}

findings contains refusal(
	["renewDeadline", "retryPeriod"],
	$"is not longer than {shown("retryPeriod")}",
	"Lengthen the deadline, or shorten the period.",
) if {
	input.component == "kube-apiserver"
	seconds("renewDeadline") <= seconds("retryPeriod")
}

findings contains object.union(finding, {"fix": fix}) if {
	lock := settings.resourceLock
	not lock.value in locks
	finding := refusal(["resourceLock"], "is not a lock that this version has", "Use leases.")
	fix := {"safe": endswith(lock.value, "leases"), "edits": [{"op": "set", "setting": lock.name, "value": "leases"}]}
}

findings contains {"message": message, "blame": array.concat([settings[field].name], switch)} if {
	# The scheduler's first API version has other fields for the name.
	not input.config.leaderElection.lockObjectName
	some field in ["resourceName", "resourceNamespace"]
	remedy := name_remedy(field, settings[field].value)
	message := $"{shown(field)} names no Lease, so {input.component} never leads. {remedy}"
}

name_remedy(_, "") := "Give a name, or remove the setting."

name_remedy("resourceName", name) := "Use lower-case letters, digits, dashes and dots." if {
	name != ""
	kube.is_dns_subdomain(name) == false
}

name_remedy("resourceNamespace", name) := "Use lower-case letters, digits and dashes." if {
	name != ""
	kube.is_dns_label(name) == false
}

seconds(field) := kube.duration(settings[field].value)

shown(field) := $"\{{setting.name}} \"{setting.value}\"" if setting := settings[field]

refusal(fields, problem, remedy) := startup.refusal(
	array.concat([settings[field].name | some field in fields], switch),
	$"{shown(fields[0])} {problem}",
	remedy,
)

compares_lease if seconds("leaseDuration") > 0

compares_lease if input.component == "kube-apiserver"
