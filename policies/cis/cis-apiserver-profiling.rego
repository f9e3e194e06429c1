# METADATA
# title: The API server serves profiles
# description: |
#   Profiles show the inside of the process, and taking one slows it down. Profiling is on by default, and is needed
#   only while debugging.
# custom:
#   level: warning
#   components: [kube-apiserver]
#   profile: cis
#   tags: [security, cis, cis-1.2.15]
#   security-severity: 3.7
package rules.cis_apiserver_profiling

import data.lib.cis

findings contains cis.switch("1.2.15", "--profiling", false, "kube-apiserver serves /debug/pprof")
