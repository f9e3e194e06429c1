# METADATA
# title: The scheduler serves profiles
# description: |
#   Profiles show the inside of the process, and taking one slows it down. Profiling is on by default, and is needed
#   only while debugging. Beside `--config` the scheduler ignores `--profiling`, and only `enableProfiling` in the
#   file counts.
# custom:
#   level: warning
#   components: [kube-scheduler]
#   profile: cis
#   tags: [security, cis, cis-1.4.1]
#   security-severity: 3.7
package rules.cis_scheduler_profiling

import data.lib.cis

findings contains cis.settable("1.4.1", field, name, false, problem) if {
	input.config.enableProfiling == true
	field := "config.enableProfiling"
	name := cis.spelling(field, "--profiling")
	problem := $"{name} is true, so kube-scheduler serves /debug/pprof"
}
