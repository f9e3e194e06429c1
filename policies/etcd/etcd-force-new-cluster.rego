# METADATA
# title: etcd throws out its other members whenever it starts
# description: |
#   `--force-new-cluster` recovers a cluster that has lost its quorum, by making one member the only one. It is meant
#   for one start. Left in a unit or a manifest, it splits the cluster at the next restart.
# custom:
#   level: warning
#   components: [etcd]
#   triggers: [--force-new-cluster]
package rules.etcd_force_new_cluster

findings contains {"blame": ["--force-new-cluster"], "message": message} if {
	input.flags["force-new-cluster"]
	restarts
	message := concat(" ", [
		"--force-new-cluster is on, so each restart removes all other members from the cluster.",
		"Remove it once the recovery is done.",
	])
}

# A command in a script may be the one start of a recovery.
restarts if input.launcher != ""

restarts if input.written["--force-new-cluster"] != "--force-new-cluster"
