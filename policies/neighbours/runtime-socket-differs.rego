# METADATA
# title: The kubelet looks for the container runtime at a socket that it does not serve
# description: |
#   The kubelet's endpoint, or kubeadm's `criSocket`, must be containerd's `grpc.address` or CRI-O's `listen`. Otherwise
#   the kubelet exits, unless a flag of the runtime, a link or another runtime provides that socket.
# custom:
#   level: warning
#   components: [containerd, cri-o]
#   triggers: [cluster.kubelet]
package rules.runtime_socket_differs

import data.lib.runtime

findings contains {"message": message, "blame": blame} if {
	not served
	some i in runtime.kubelets
	is_for_it(i)
	theirs := runtime.endpoint(i)
	problem := $"The kubelet's runtime endpoint (criSocket, containerRuntimeEndpoint) is {theirs.path}"
	message := $"{problem}, and {ours.name} is {ours.path}: the kubelet finds no runtime at that socket. Make them equal."
	blame := [theirs.blame, ours.blame]
}

ours := {"name": "CRI-O's listen", "path": runtime.socket(input.config.listen), "blame": "config.listen"} if {
	input.component == "cri-o"
} else := {"name": "containerd's grpc.address", "path": runtime.socket(address), "blame": blame} if {
	address := input.config.majors[min(runtime.majors)].address
	address != ""
	blame := runtime.setting(min(runtime.majors), "address")
}

served if {
	some i in runtime.kubelets
	runtime.endpoint(i).path == ours.path
}

is_for_it(i) if runtime.names_it(i)

# A machine that configures one runtime, and names the other's socket.
is_for_it(i) if {
	not runtime.has_rival
	input.cluster.kubelet[i].sure
	regex.match(`crio|containerd`, runtime.endpoint(i).path)
	not regex.match(`k3s|k0s|microk8s|docker`, runtime.endpoint(i).path)
	object.get(input.config, "configuresCRI", true)
}
