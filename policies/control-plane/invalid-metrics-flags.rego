# METADATA
# title: A flag for metrics is malformed, or names another release
# description: |
#   `--show-hidden-metrics-for-version` can only name the minor before the component's own, so it has to change with
#   every upgrade. A key of `--allow-metric-labels` is a metric and a label, with a comma between them.
# custom:
#   level: error
#   components: [kube-apiserver, kube-controller-manager, kube-scheduler]
#   triggers: [--show-hidden-metrics-for-version, --allow-metric-labels, --disabled-metrics]
package rules.invalid_metrics_flags

import data.lib.startup

previous := $"1.{input.minor - 1}"

findings contains startup.refusal([flag], $"{flag} is {version}", $"Use {previous}, or remove the flag.") if {
	flag := "--show-hidden-metrics-for-version"
	version := startup.value(flag)
	not version in {"", previous}

	# These minors take the flag and never read it.
	not input.minor in {19, 20, 21}
}

findings contains startup.refusal(
	[["--allow-metric-labels", key]],
	$"--allow-metric-labels has the key \"{key}\", which is not a metric and a label",
	"Write each item like \"metric,label=value,value\", in double quotes.",
) if {
	input.minor >= 22
	some key, _ in input.flags["allow-metric-labels"]
	not regex.match(`[a-zA-Z_:][a-zA-Z0-9_:]*,[a-zA-Z_]`, key)
}

findings contains startup.refusal(
	[["--disabled-metrics", i]],
	$"--disabled-metrics has \"{name}\", which is not the name of a metric",
	"Use letters, digits, underscores and colons.",
) if {
	input.minor >= 36
	some i, name in input.flags["disabled-metrics"]
	regex.match(`^[a-zA-Z_:][a-zA-Z0-9_:]*$`, name) == false
}
