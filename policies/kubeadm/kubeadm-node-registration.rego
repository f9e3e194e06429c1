# METADATA
# title: A field of nodeRegistration is malformed
# description: These are the node's name and taints, the runtime's socket, the pull policy and the checks to skip.
# custom:
#   level: error
#   components: [kubeadm]
#   triggers: [documents.InitConfiguration.nodeRegistration, documents.JoinConfiguration.nodeRegistration]
package rules.kubeadm_node_registration

import data.lib.kubeadm

findings contains kubeadm.invalid(field, "A node's name has only letters, digits, dashes and dots.") if {
	some field in kubeadm.fields(kubeadm.nodes("name"))
	kube.is_dns_subdomain(lower(trim_space(field.value))) == false
}

# From 1.24 kubeadm puts unix:// before whatever else it finds, and then fails to connect. Windows has npipe.
findings contains {"message": message, "blame": [field.at]} if {
	some field in kubeadm.fields(kubeadm.nodes("criSocket"))
	not regex.match(`^(/|\\\\|unix://|npipe://)`, field.value)
	problem := $"{field.name} cannot be \"{field.value}\""
	message := $"{problem}: kubeadm reaches the runtime only by a local socket. Write unix:// and an absolute path."
}

findings contains kubeadm.invalid(field, "Use Always, IfNotPresent or Never.") if {
	input.minor >= 30
	some field in kubeadm.fields(kubeadm.nodes("imagePullPolicy"))
	not field.value in {"Always", "IfNotPresent", "Never"}
}

findings contains kubeadm.refusal([field.at], $"{field.name} {problem}", remedy) if {
	some field in kubeadm.fields(kubeadm.nodes("ignorePreflightErrors"))
	checks := {lower(check) | some check in field.value}
	"all" in checks
	[problem, remedy] := beside_all(checks)
}

findings contains {"message": message, "blame": [[taint.at, "effect"]]} if {
	some taint in kubeadm.items(kubeadm.nodes("taints"))
	effect := object.get(taint.value, "effect", "")
	not effect in {"NoSchedule", "PreferNoSchedule", "NoExecute"}
	problem := $"A taint's effect cannot be \"{effect}\": the node cannot be given it"
	message := $"{problem}. Use NoSchedule, PreferNoSchedule or NoExecute."
}

beside_all(_) := ["cannot hold all", "List the checks, or use --ignore-preflight-errors=all."] if {
	input.minor <= 25
}

beside_all(checks) := ["lists checks beside all", "Keep all, or the others."] if {
	input.minor > 25
	count(checks) > 1
}
