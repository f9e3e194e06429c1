# METADATA
# title: etcd's logging is malformed
# description: |
#   The level is `debug`, `info`, `warn`, `error`, `panic` or `fatal`, and the format `json` or `console`. The outputs
#   `default` and `systemd/journal` each stand alone, and rotation needs exactly one file. The logger `capnslog` is
#   the default in 3.4, where it writes to no file, and is gone from 3.5.
# custom:
#   level: error
#   components: [etcd]
#   triggers: [--logger, --log-*, --enable-log-rotation]
package rules.etcd_logging

import data.lib.etcd
import data.lib.startup

levels := ["debug", "info", "warn", "error", "dpanic", "panic", "fatal"]

choices["--logger"] := ["zap", "capnslog"] if etcd.minor == 4

choices["--logger"] := ["zap"] if etcd.minor >= 5

choices["--log-level"] := levels

choices["--log-format"] := ["json", "console"]

findings contains startup.refusal([flag], problem, $"Use {startup.either(words)}.") if {
	some flag, words in choices
	input.written[flag]
	value := startup.value(flag)
	not value in words
	not tolerated(flag, value)
	problem := $"{flag} cannot be \"{value}\" on etcd {input.release.version}"
}

findings contains startup.refusal(blame, $"--log-outputs {problem}", remedy) if {
	[blame, problem, remedy] := output_fault
}

findings contains startup.refusal([flag, "--enable-log-rotation"], problem, remedy) if {
	flag := "--log-rotation-config-json"
	input.flags["enable-log-rotation"]
	input.written[flag]
	problem := $"{flag} {rotation_fault(startup.value(flag))}"
	remedy := `Write it like {"maxsize": 100, "compress": true}.`
}

tolerated("--log-format", "")

tolerated("--log-level", value) if {
	etcd.minor >= 5
	lower(value) in array.concat(levels, [""])
}

tolerated("--log-level", value) if {
	etcd.minor >= 7
	lower(value) == "warning"
}

tolerated("--log-level", _) if {
	input.flags.debug
	input.flags.logger == "capnslog"
}

outputs contains output if some output in input.flags["log-outputs"]

streams := {"default", "stderr", "stdout"}

output_fault := [["--log-outputs"], "has an empty item", "Use stderr."] if {
	"" in outputs
} else := [["--log-outputs", "--log-output"], "repeats --log-output", "Remove --log-output."] if {
	input.flags["log-output"] == input.flags["log-outputs"]
	outputs != {"default"}
} else := [["--log-outputs", "--logger"], "is not one of default, stderr and stdout", "Set --logger to zap."] if {
	input.flags.logger == "capnslog"
	etcd.minor == 4
	count(outputs) > 0
	not one_stream
} else := [["--log-outputs"], $"has {alone} beside another output", "Use stderr in its place."] if {
	count(outputs) > 1
	alone := min(outputs & {"default", "systemd/journal"})
} else := [["--log-outputs", "--enable-log-rotation"], problem, "Name one file."] if {
	input.flags["enable-log-rotation"]
	is_array(input.flags["log-outputs"])
	unrotatable
	problem := "does not have exactly one file, which --enable-log-rotation needs"
}

one_stream if {
	count(outputs) == 1
	count(outputs & streams) == 1
}

unrotatable if count(outputs - streams) > 1

unrotatable if {
	count(outputs) <= 1
	count(outputs - streams) == 0
}

rotation_types := {
	"maxsize": "number", "maxage": "number", "maxbackups": "number",
	"localtime": "boolean", "compress": "boolean",
}

rotation_fault(text) := "is not JSON" if {
	json.is_valid(text) == false
} else := "is not a JSON object" if {
	not type_name(json.unmarshal(text)) in {"object", "null"}
} else := $"has a value of the wrong type for {key}" if {
	key := min({name |
		some name, value in json.unmarshal(text)
		type_name(value) != rotation_types[lower(name)]
		value != null
	})
}
