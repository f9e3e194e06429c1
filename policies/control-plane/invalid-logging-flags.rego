# METADATA
# title: The log format is unknown, or excludes another logging flag
# description: |
#   `--logging-format` is `text` or `json`. With `json`, the component refuses `--vmodule`, and every flag for the
#   files and headers of text logs unless it has its default value. `node-logging` checks the kubelet's format and
#   `--vmodule`, which its file can set too.
# custom:
#   level: error
#   components: [kube-apiserver, kube-controller-manager, kube-scheduler, kubelet]
#   since: 19
#   triggers: [--logging-format]
package rules.invalid_logging_flags

import data.lib.startup

format := input.flags["logging-format"]

defaults := {
	"add-dir-header": {false},
	"alsologtostderr": {false},
	"log-dir": {""},
	"log-file": {""},
	"log-file-max-size": {1800},
	"logtostderr": {true},
	"one-output": {false},
	"skip-headers": {false},
	"skip-log-headers": {false},
	"stderrthreshold": {"2", "ERROR", "error"},
	"vmodule": {"", []},
}

findings contains startup.refusal(["--logging-format"], $"--logging-format is \"{format}\"", "Use text or json.") if {
	input.component != "kubelet"
	not format in {"text", "json"}
}

findings contains startup.refusal(
	[$"--{name}", "--logging-format"],
	$"--{name} is set beside --logging-format=json",
	"Remove one of them.",
) if {
	format == "json"
	some name in changed
	input.written[$"--{name}"]
	[input.component, name] != ["kubelet", "vmodule"]
}

changed contains name if {
	some name, values in defaults
	not input.flags[name] in values
}

changed contains "log-flush-frequency" if {
	input.minor <= 22
	kube.duration(input.flags["log-flush-frequency"]) != 5
}
