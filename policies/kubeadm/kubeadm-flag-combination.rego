# METADATA
# title: A command of kubeadm lacks an argument that another needs
# description: |
#   Without `--control-plane`, `kubeadm join` drops the flags of a control-plane node and joins a worker. The phase
#   `upload-certs` does nothing without `--upload-certs`. `kubeadm upgrade apply` needs a version, and
#   `--ignore-preflight-errors` takes `all` only by itself.
# custom:
#   level: error
#   components: [kubeadm]
#   triggers: [facts.args, facts.missingOperands]
package rules.kubeadm_flag_combination

import data.lib.kubeadm

findings contains kubeadm.refusal(["--ignore-preflight-errors"], problem, "Keep all, or the others.") if {
	checks := {lower(check) | some check in input.flags["ignore-preflight-errors"]}
	"all" in checks
	count(checks) > 1
	problem := "--ignore-preflight-errors lists checks beside all"
}

# A script for any node may well give a worker its address, so only the key says that this is to be no worker.
findings contains {"level": "warning", "message": message, "blame": blame} if {
	startswith(input.command, "kubeadm join")
	input.written["--certificate-key"]
	not input.written["--control-plane"]
	not input.written["--config"]
	blame := [["written", "--certificate-key"], "--control-plane"]
	message := "--certificate-key is dropped without --control-plane, and the node joins as a worker. Add that flag."
}

findings contains kubeadm.refusal(blame, "--certificate-key is set without --print-join-command", "Add that flag.") if {
	input.command == "kubeadm token create"
	input.flags["certificate-key"] != ""
	not input.written["--print-join-command"]
	blame := ["--certificate-key", "--print-join-command"]
}

findings contains {"level": "warning", "message": message, "blame": ["--upload-certs"]} if {
	input.command == "kubeadm init phase upload-certs"
	not input.written["--upload-certs"]
	message := "Without --upload-certs, kubeadm skips this phase and uploads nothing. Add that flag."
}

findings contains kubeadm.refusal([["facts.missingOperands", i]], problem, "Add one, as in v1.34.1.") if {
	some i, operand in input.facts.missingOperands
	problem := $"{input.command} has no {operand.name}"
}
