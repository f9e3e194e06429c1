# METADATA
# title: The component cannot emulate this version
# description: |
#   A component can behave like its own minor or one of the three before it, but like none before 1.31. The flags
#   for forward compatibility apply only while it emulates an earlier minor. `--min-compatibility-version` has the same
#   range, up to the emulated minor.
# custom:
#   level: error
#   components: [kube-apiserver, kube-controller-manager, kube-scheduler]
#   since: 31
#   triggers: [--emulat*, --runtime-config-emulation-forward-compatible, --min-compatibility-version]
package rules.invalid_emulated_version

import data.lib.startup

oldest := max([31, input.minor - 3])

versions[flag][i] := trim_space(trim_prefix(item, "kube=")) if {
	some flag in ["--emulated-version", "--min-compatibility-version"]
	some i, item in startup.value(flag)
}

findings contains startup.refusal(
	[[flag, i]],
	$"{flag} is \"{text}\"",
	$"Use a minor from 1.{oldest} to 1.{input.minor}, or remove the flag.",
) if {
	some flag, texts in versions
	some i, text in texts
	not emulable(text)
}

findings contains startup.refusal(
	[["--min-compatibility-version", i], ["--emulated-version", j]],
	$"--min-compatibility-version is {least}, which is later than the emulated {emulated}",
	"Lower it.",
) if {
	some i, least in versions["--min-compatibility-version"]
	some j, emulated in versions["--emulated-version"]
	emulable(least)
	kube.version(least).minor > kube.version(emulated).minor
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
