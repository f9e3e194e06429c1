# METADATA
# title: The controller manager serves profiles
# description: |
#   Profiles show the inside of the process, and taking one slows it down. Profiling is on by default, and is needed
#   only while debugging.
# custom:
#   level: warning
#   components: [kube-controller-manager]
#   profile: cis
#   tags: [security, cis, cis-1.3.2]
#   security-severity: 3.7
package rules.cis_controller_manager_profiling

import data.lib.cis

findings contains cis.switch("1.3.2", "--profiling", false, "kube-controller-manager serves /debug/pprof")
