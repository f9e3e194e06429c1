# METADATA
# title: A setting turns off something that the cluster cannot do without
# description: |
#   Each of these passes validation, and the component runs. Then pods are not created or have no token, nodes cannot
#   join, or the control plane never comes up. A control plane that runs in another cluster's pods is left alone, as it
#   may have no nodes.
# custom:
#   level: warning
#   components: [kube-apiserver, kube-controller-manager, kubelet]
#   triggers: [
#     --controllers, --allow-privileged, --enable-bootstrap-token-auth, --disable-admission-plugins,
#     --enable-admission-plugins, --authorization-mode, --bind-address, config.staticPodPath, --root-ca-file,
#     documents.AdmissionConfiguration, config.registerNode,
#     ]
package rules.missing_essential

import data.lib.cluster
import data.lib.startup

findings contains {"message": $"{problem}. {remedy}.", "blame": blame} if {
	not input.container.inCluster
	some [blame, problem, remedy] in faults
}

faults contains [["--controllers"], problem, "Put * first"] if {
	names := {regex.replace(name, `-?controller$`, "") | some name in input.flags.controllers}
	count(names) > 0
	names & {"*", "deployment", "replicaset", "daemonset"} == set()
	problem := "--controllers lacks *, so only the controllers that it turns on by name run, and nothing creates pods"
}

faults contains [["--allow-privileged"], problem, "Remove it"] if {
	input.launcher == "kubeadm"
	input.flags["allow-privileged"] == false
	problem := "--allow-privileged is false, so the API server refuses kube-proxy and most network plugins"
}

faults contains [["--enable-bootstrap-token-auth"], problem, "Remove it"] if {
	input.launcher == "kubeadm"
	input.flags["enable-bootstrap-token-auth"] == false
	problem := "--enable-bootstrap-token-auth is false, so no node can join with a token"
}

faults contains [[["--disable-admission-plugins", i]], problem, "Leave the plugin on"] if {
	input.launcher == "kubeadm"
	some i, "ServiceAccount" in input.flags["disable-admission-plugins"]
	problem := "Without the ServiceAccount admission plugin pods get no token, which kube-proxy and CoreDNS need"
}

faults contains [[["--enable-admission-plugins", i]], problem, "Remove it"] if {
	some i, "AlwaysDeny" in input.flags["enable-admission-plugins"]
	problem := "The admission plugin AlwaysDeny refuses every change to the cluster"
}

faults contains [[[at, "defaults", "enforce"], [at, "exemptions"]], problem, "Exempt that namespace"] if {
	input.launcher == "kubeadm"
	some [at, security] in pod_security
	security.defaults.enforce in {"baseline", "restricted"}
	not "kube-system" in object.get(security, ["exemptions", "namespaces"], [])
	object.get(security, ["exemptions", "usernames"], []) == []
	problem := $"PodSecurity enforces {security.defaults.enforce} in kube-system too, and so refuses kube-proxy's pods"
}

faults contains [["--authorization-mode"], problem, "Add RBAC"] if {
	input.launcher != "kubeadm"
	input.flags["authorization-mode"] == ["Node"]
	problem := "--authorization-mode is Node alone, so the controller manager, the scheduler and all pods are refused"
}

faults contains [["--bind-address"], problem, "Remove it, or give the advertised address"] if {
	[input.component, input.launcher] == ["kube-apiserver", "kubeadm"]
	kube.ip(input.flags["bind-address"]).loopback
	problem := "--bind-address is a loopback address, and nodes and pods call the API server at the advertised one"
}

faults contains [["--bind-address", "--advertise-address"], problem, "Remove it, or give the advertised address"] if {
	input.launcher in {"systemd", "pod"}
	kube.ip(input.flags["bind-address"]).loopback
	cluster.is_one_machine(input.flags["advertise-address"])
	problem := $"--bind-address is a loopback address, and pods call the API server at {input.flags["advertise-address"]}"
}

faults contains [["config.staticPodPath"], problem, "Remove the setting"] if {
	input.launcher == "kubeadm"
	not input.node.joins
	path := input.config.staticPodPath
	startswith(path, "/")
	trim_suffix(path, "/") != "/etc/kubernetes/manifests"
	problem := $"\{config.staticPodPath} is {path}, and kubeadm writes the control plane to /etc/kubernetes/manifests"
}

faults contains [["config.registerNode"], problem, "Remove the setting"] if {
	[input.launcher, input.provider] == ["kubeadm", ""]
	input.config.registerNode == false
	problem := "{config.registerNode} is false, and kubeadm waits for the node that the kubelet registers"
}

faults contains [array.concat(signers, [["written", "--root-ca-file"], asking[0]]), problem, remedy] if {
	input.minor >= 19
	input.closed
	signers := ["--cluster-signing-cert-file", "--cluster-signing-kubelet-client-cert-file"]
	every flag in signers {
		startup.empty(flag)
	}
	asking := [[other.at, "flags", "bootstrap-kubeconfig"] |
		some other in cluster.fellows("kubelet")
		other.it.flags["bootstrap-kubeconfig"] != ""
	]
	problem := "A kubelet asks for its certificate with --bootstrap-kubeconfig, and kube-controller-manager signs none"
	remedy := "Set --cluster-signing-cert-file and --cluster-signing-key-file"
}

pod_security contains ["documents.PodSecurityConfiguration", input.documents.PodSecurityConfiguration]

pod_security contains [["documents.AdmissionConfiguration.plugins", i, "configuration"], plugin.configuration] if {
	some i, plugin in input.documents.AdmissionConfiguration.plugins
	plugin.name == "PodSecurity"
}
