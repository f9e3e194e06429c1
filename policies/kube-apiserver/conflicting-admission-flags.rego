# METADATA
# title: The admission flags contradict each other
# description: |
#   No plugin can be both enabled and disabled. `--admission-control`, the older flag, lists all plugins, and so
#   excludes `--enable-admission-plugins` and `--disable-admission-plugins`.
# custom:
#   level: error
#   components: [kube-apiserver]
#   triggers: [--admission-control, --disable-admission-plugins]
package rules.conflicting_admission_flags

import data.lib.startup

findings contains startup.refusal(
	[["--disable-admission-plugins", i], ["--enable-admission-plugins", j]],
	$"{plugin} is in both --disable-admission-plugins and --enable-admission-plugins",
	"Remove it from one.",
) if {
	some i, plugin in input.flags["disable-admission-plugins"]
	some j, other in input.flags["enable-admission-plugins"]
	plugin == other
}

findings contains startup.refusal(
	[startup.presence("--admission-control"), startup.presence(flag)],
	$"--admission-control is set beside {flag}",
	"Move its plugins to --enable-admission-plugins.",
) if {
	startup.given("--admission-control")
	some flag in ["--enable-admission-plugins", "--disable-admission-plugins"]
	startup.given(flag)
}
