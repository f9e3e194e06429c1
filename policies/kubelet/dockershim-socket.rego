# METADATA
# title: The container runtime's endpoint is dockershim's, or Docker's
# description: |
#   Up to 1.23 the kubelet itself served `dockershim.sock`. Nothing does now, unless cri-dockerd is told to. Docker's
#   own socket does not speak the kubelet's protocol.
# custom:
#   level: warning
#   components: [kubelet]
#   since: 24
#   triggers: [--container-runtime-endpoint, config.containerRuntimeEndpoint]
package rules.dockershim_socket

findings contains {"message": message, "blame": [setting]} if {
	[setting, path] := endpoint
	endswith(path, "/dockershim.sock")
	problem := $"The runtime's endpoint is {path}, and dockershim was removed in 1.24: kubelet finds no runtime there"
	message := $"{problem}. Name the socket of containerd, CRI-O or cri-dockerd."
}

findings contains {"message": message, "blame": [setting]} if {
	[setting, path] := endpoint
	endswith(path, "run/docker.sock")
	problem := $"The runtime's endpoint is {path}, and Docker does not speak CRI: kubelet finds no runtime there"
	message := $"{problem}. Name the socket of containerd, CRI-O or cri-dockerd."
}

endpoint := ["config.containerRuntimeEndpoint", input.config.containerRuntimeEndpoint] if {
	input.minor >= 27
} else := ["--container-runtime-endpoint", input.flags["container-runtime-endpoint"]]
