# METADATA
# title: An eviction setting is malformed
# description: |
#   The eviction maps are keyed by signals such as `memory.available`. A threshold is a positive quantity or a
#   percentage, and `0%` (not `0`) switches it off. Each soft threshold needs a grace period.
#   The kubelet refuses to start with anything else.
# custom:
#   level: error
#   components: [kubelet]
#   triggers: [config.evictionHard, config.evictionSoft*, config.evictionMinimumReclaim]
package rules.eviction_threshold

import data.lib.node
import data.lib.startup

findings contains finding if {
	some field, wanted in forms
	some signal, value in input.config[field]
	signal in signals
	not valid(field, value)
	problem := $`\{config.{field}} sets {signal} to "{value}"`
	finding := switched_off(startup.refusal([[$"config.{field}", signal]], problem, $"Give {wanted}."), field, value)
}

findings contains startup.refusal([[$"config.{field}", signal]], problem, remedy) if {
	some field, _ in forms
	some signal, _ in input.config[field]
	not signal in signals
	problem := $`\{config.{field}} names "{signal}", which is no signal on {input.version}`
	remedy := $"Use {startup.either(sort(signals))}.{kube.did_you_mean(signal, sort(signals))}"
}

findings contains startup.refusal(blame, problem, $"Add {signal} to evictionSoftGracePeriod.") if {
	some signal, value in input.config.evictionSoft
	signal in signals
	not value in {"0%", "100%"}
	not input.config.evictionSoftGracePeriod[signal]
	blame := [["config.evictionSoft", signal], ["config.evictionSoftGracePeriod", signal]]
	problem := $"\{config.evictionSoft} has a threshold for {signal} without a grace period"
}

switched_off(finding, field, value) := node.setting(finding, finding.blame[0], "0%") if {
	forms[field] == threshold
	kube.quantity(value) == 0
} else := finding

threshold := "a positive quantity like 500Mi, or a percentage; 0% switches it off"

forms := {
	"evictionHard": threshold,
	"evictionSoft": threshold,
	"evictionSoftGracePeriod": "a duration like 1m30s",
	"evictionMinimumReclaim": "a quantity like 500Mi, or a positive percentage",
}

signals contains signal if some signal in ["memory.available", "allocatableMemory.available", "pid.available"]

signals contains $"{disk}.{measure}" if {
	some disk, since in {"nodefs": 0, "imagefs": 0, "containerfs": 29}
	input.minor >= since
	some measure in ["available", "inodesFree"]
}

valid("evictionSoftGracePeriod", value) if kube.duration(value) >= 0

valid("evictionMinimumReclaim", value) if kube.quantity(value) >= 0

valid("evictionMinimumReclaim", value) if percent(value) > 0

valid(field, value) if {
	forms[field] == threshold
	kube.quantity(value) > 0
}

valid(field, value) if {
	forms[field] == threshold
	percent(value) >= 0
	not too_high(percent(value))
}

too_high(percentage) if {
	input.minor >= 21
	percentage > 100
}

percent(value) := kube.quantity(trim_right(value, "%")) if regex.match(`^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?%+$`, value)
