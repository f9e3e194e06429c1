# METADATA
# title: etcd's automatic compaction is malformed, or never happens
# description: |
#   `--auto-compaction-mode` is `periodic` or `revision`. In the first the retention is a number of hours or a duration
#   such as `30m`; in the second it is a number of revisions. Up to 3.5, a configuration file has no default mode.
# custom:
#   level: error
#   components: [etcd]
#   triggers: [--auto-compaction-*]
package rules.etcd_compaction

import data.lib.etcd
import data.lib.startup

modes := ["periodic", "revision"]

mode := "" if {
	etcd.from_file
	etcd.minor <= 5
	not input.written["--auto-compaction-mode"]
} else := input.flags["auto-compaction-mode"]

retention := input.flags["auto-compaction-retention"]

number := to_number(trim_left(retention, "+0")) if regex.match(`^\+?0*[1-9]\d*$`, retention)

stated := $"--auto-compaction-retention is {retention}"

both := ["--auto-compaction-retention", "--auto-compaction-mode"]

findings contains startup.refusal(["--auto-compaction-mode"], problem, $"Use {startup.either(modes)}.") if {
	is_string(mode)
	not mode in modes
	not modeless
	problem := $"--auto-compaction-mode cannot be \"{mode}\""
}

findings contains startup.refusal(["--auto-compaction-retention"], $"{stated}, no number or duration", remedy) if {
	regex.match(`^(\+?\d+|-0+)?$`, retention) == false
	kube.is_duration(retention) == false
	remedy := "Write it like 12, 30m or 168h; there is no unit for days."
}

findings contains startup.refusal(both, $"{stated}, without a mode", "Set auto-compaction-mode to periodic.") if {
	modeless
	kube.duration(retention) != 0
}

findings contains {"level": "warning", "blame": both, "message": $"{stated}{futility}"} if futility

modeless if {
	mode == ""
	etcd.minor <= 5
}

futility := ", and without a mode etcd does not compact. Set auto-compaction-mode." if {
	modeless
	number > 0
} else := ", which the mode revision reads as billions of revisions, so etcd never compacts. Use periodic." if {
	mode == "revision"
	kube.duration(retention) >= 1
} else := " hours, since the mode is periodic. If revisions are meant, set the mode to revision." if {
	mode == "periodic"
	number >= 1000
}
