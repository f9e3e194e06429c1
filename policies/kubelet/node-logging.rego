# METADATA
# title: The logging settings of a kubelet or kube-proxy are refused
# description: |
#   The format is `text` or `json`, and only `text` takes `vmodule`, a verbosity for each pattern of file names. Buffers
#   and split streams need the gate `LoggingAlphaOptions`, and
#   `json` needs `LoggingBetaOptions`.
# custom:
#   level: error
#   components: [kubelet, kube-proxy]
#   since: 19
#   triggers: [config.logging]
package rules.node_logging

import data.lib.choices
import data.lib.node
import data.lib.startup

logging := input.config.logging

formats := ["text", "json"] if {
	input.minor >= 22
} else := ["", "text", "json"]

findings contains finding if some finding in choices.findings({"logging.format": formats})

findings contains startup.refusal(["config.logging.vmodule", "config.logging.format"], problem, "Remove one.") if {
	logging.format == "json"
	count(logging.vmodule) > 0
	problem := "{config.logging.vmodule} is set while {config.logging.format} is json"
}

findings contains startup.refusal([["config.logging.vmodule", i, "filePattern"]], problem, remedy) if {
	some i, item in logging.vmodule
	pattern := object.get(item, "filePattern", "")
	regex.match(`^$|[=,]`, pattern)
	problem := $`An item of vmodule has the filePattern "{pattern}"`
	remedy := "Give each item one pattern, without = or a comma."
}

findings contains startup.refusal(["config.logging.flushFrequency"], problem, "Give a duration like 5s.") if {
	input.minor >= 25
	not positive(logging.flushFrequency)
	problem := $`\{config.logging.flushFrequency} is "{logging.flushFrequency}"`
}

findings contains node.needs_gate("config.logging.format", "LoggingBetaOptions") if logging.format == "json"

findings contains node.needs_gate($"config.logging.options.{format}.infoBufferSize", "LoggingAlphaOptions") if {
	some format, options in logging.options
	kube.quantity($"{options.infoBufferSize}") != 0
}

# In the file, the option passes without its gate.
findings contains node.needs_gate($"config.logging.options.{format}.splitStream", "LoggingAlphaOptions") if {
	some format, options in logging.options
	options.splitStream
	input.written[$"--log-{format}-split-stream"]
}

positive(period) if kube.duration(period) > 0

positive(period) if {
	is_number(period)
	period > 0
}
