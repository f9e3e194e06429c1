# What the rules of the CIS profile share. `check` is the benchmark's number, and `risk` says what is at stake.
package lib.cis

import data.lib.etcd
import data.lib.startup

finding(check, blame, problem, remedy) := {"blame": blame, "message": $"{problem} (CIS {check}). {remedy}"}

settable(check, setting, name, value, problem) := object.union(
	finding(check, [setting], problem, $"Set {name} to {value}."),
	{"fix": {"safe": false, "edits": [{"op": "set", "setting": setting, "value": value}]}},
)

# A finding for a boolean flag that has the other value.
switch(check, flag, wanted, risk) := settable(check, flag, flag, wanted, $"{flag} is {value}, so {risk}") if {
	value := startup.value(flag)
	value != wanted
}

# A finding for flags that are needed together, if any is empty.
required(check, flags, risk) := missing(check, blame, blame, risk) if {
	blame := [flag | some flag in flags; startup.empty(flag)]
}

missing(check, blame, [name], risk) := finding(check, blame, $"{name} is not set, so {risk}", "Set it.")

missing(check, blame, [name, other], risk) := finding(
	check, blame,
	$"{name} and {other} are not set, so {risk}", "Set both.",
)

# A finding for a limit on the audit log's files. A log on standard output has none.
retention(check, flag, least, unit) := settable(check, flag, flag, least, problem) if {
	not input.flags["audit-log-path"] == "-"
	value := startup.value(flag)
	value < least
	problem := $"{flag} is {value}, and the benchmark asks for at least {least} {unit}"
}

# A finding for a controller manager or a scheduler that serves beyond its own machine.
exposed(check) := settable(check, "--bind-address", "--bind-address", "127.0.0.1", problem) if {
	not input.flags["secure-port"] == 0
	address := input.flags["bind-address"]
	kube.ip(address).loopback == false
	problem := $"--bind-address is {address}, so {input.component} serves its metrics to the network"
}

# What to call a field in a message. A component that reads no file must be given the flag.
spelling(field, flag) := flag if {
	input.launcher != ""
	input.flags.config == ""
	not input.written[field]
} else := concat("", ["{", field, "}"])

kubelet_serves if not input.config.enableServer == false

etcd_required(check, flags, risk) := missing(check, blame, unset, risk) if {
	unset := [flag | some flag in flags; startup.empty(flag)]
	blame := [setting | some flag in unset; some setting in _etcd_blame(flag)]
}

etcd_switch(check, flag, wanted, risk) := finding(check, _etcd_blame(flag), problem, $"Set it to {wanted}.") if {
	value := startup.value(flag)
	value != wanted
	problem := $"{flag} is {value}, so {risk}"
}

# The flag, its variable, or both if neither is given. Baselines store these names.
_etcd_blame(flag) := [flag] if {
	etcd.from_file
} else := [["env", etcd.variable(flag)]] if {
	is_string(input.env[etcd.variable(flag)])
	not startswith(object.get(input.written, flag, ""), "-")
} else := [flag] if {
	flag in object.keys(input.written)
} else := [flag, ["env", etcd.variable(flag)]]
