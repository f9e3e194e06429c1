# METADATA
# title: systemd does not read a service's file
# description: |
#   The service starts without the settings in a drop-in whose name does not end in `.conf`, the rest of a drop-in
#   after a syntax error, an optional environment file that is not UTF-8, or an environment file that no
#   `EnvironmentFile=` names. Debian's kubelet package reads `/etc/default/kubelet`, and the RPM package
#   `/etc/sysconfig/kubelet`. A drop-in in `/etc` hides the whole of a packaged one of the same name. A unit
#   file that is empty masks the service, which then does not start at all. So does a link to `/dev/null`, which is
#   only noted, as it is no accident.
# custom:
#   level: warning
#   triggers: [facts.unreadFiles]
package rules.unread_service_file

import data.lib.systemd

findings contains finding if {
	some i, fault in input.facts.unreadFiles
	finding := {"message": message(fault), "blame": [["facts.unreadFiles", i]]}
}

findings contains finding if {
	some i, fault in input.facts.unreadFiles
	fault.cause == "null-unit"
	text := $"{fault.name} is a link to /dev/null, which masks the service, so systemd does not start {input.component}."
	finding := {"message": text, "blame": [["facts.unreadFiles", i]], "level": "note"}
}

message(fault) := text if {
	fault.cause == "empty-unit"
	remedy := "Fill in the file or delete it, unless that is meant."
	text := $"{fault.name} is empty, which masks the service, so systemd does not start {input.component}. {remedy}"
}

message(fault) := text if {
	fault.cause == "overridden-unit"
	remedy := "To add to a unit, use a drop-in: UNIT.service.d/NAME.conf."
	text := $"This file takes the place of all of {fault.name}, and nothing gives it an ExecStart=. {remedy}"
}

message(fault) := $"systemd ignores {fault.name}. A drop-in must be named UNIT.service.d/NAME.conf." if {
	fault.cause == "name"
}

message(fault) := text if {
	fault.cause == "env-encoding"
	text := $"systemd ignores the environment file {fault.name}, which is not UTF-8. Save it as UTF-8."
}

message(fault) := text if {
	fault.cause == "unnamed"
	text := $"No EnvironmentFile= names {fault.name}, so {input.component} never gets these flags. {move(fault.value)}"
}

message(fault) := text if {
	fault.cause == "masked"
	text := $"This file hides {fault.name} and its ExecStart=, so {input.component} gets no flags. Give it another name."
}

message(fault) := text if {
	[what, remedy] := systemd.syntax(fault)
	text := $"{what}, so systemd ignores the drop-in from here on. {remedy}"
}

move("") := "Name the file in the unit, or move the flags."

move(path) := $"Move them to {path}, which the unit reads." if path != ""
