# METADATA
# title: The component cannot emulate this version
# description: |
#   A component can behave like its own minor or one of the three before it, but like none before 1.31. The flags
#   for forward compatibility apply only while it emulates an earlier minor.
# custom:
#   level: error
#   components: [kube-apiserver, kube-controller-manager, kube-scheduler]
#   since: 31
#   triggers: [--emulated-version, --emulation-forward-compatible, --runtime-config-emulation-forward-compatible]
package rules.invalid_emulated_version

import data.lib.startup

oldest := max([31, input.minor - 3])

versions[i] := trim_space(trim_prefix(item, "kube=")) if some i, item in input.flags["emulated-version"]

findings contains startup.refusal(
	[["--emulated-version", i]],
	$"--emulated-version is \"{text}\"",
	$"Use a minor from 1.{oldest} to 1.{input.minor}, or remove the flag.",
) if {
	some i, text in versions
	not emulable(text)
}

findings contains startup.refusal(
	[flag, "--emulated-version"],
	$"{flag} is set, but --emulated-version names no earlier minor",
	"Remove the flag.",
) if {
	some flag in ["--emulation-forward-compatible", "--runtime-config-emulation-forward-compatible"]
	startup.value(flag)
	every item in input.flags["emulated-version"] {
		kube.version(trim_prefix(item, "kube=")).minor == input.minor
	}
}

emulable(text) if {
	version := kube.version(text)
	version.major == 1
	version.minor in numbers.range(oldest, input.minor)
	object.get(version, "patch", 0) == 0
}
