# METADATA
# title: The container runtime's endpoint is no Unix socket
# description: |
#   On Linux the kubelet reaches the runtime and the image service only through `unix:///PATH`, or a bare path.
#   `tcp://` and `npipe://` are for Windows. With two slashes, as in `unix://run/x.sock`, the first folder is
#   read as a host and dropped.
# custom:
#   level: error
#   components: [kubelet]
#   triggers:
#     - --container-runtime-endpoint
#     - --image-service-endpoint
#     - config.containerRuntimeEndpoint
#     - config.imageServiceEndpoint
package rules.runtime_endpoint_scheme

findings contains finding if {
	some setting, endpoint in endpoints
	[level, outcome] := fault(kube.url(endpoint))
	finding := {
		"level": level,
		"message": $`\{{setting}} is "{endpoint}", so {outcome}. Write unix:// and then the socket's absolute path.`,
		"blame": [setting],
	}
}

endpoints[$"config.{field}"] := input.config[field] if {
	some field in ["containerRuntimeEndpoint", "imageServiceEndpoint"]
}

endpoints[$"--{flag}"] := input.flags[flag] if {
	input.minor < 27
	some flag in ["container-runtime-endpoint", "image-service-endpoint"]
}

fault(url) := ["error", "kubelet refuses to start"] if {
	not url.scheme in {"", "unix"}
	not maybe_windows(url.scheme)
} else := ["warning", "kubelet refuses to start on Linux"] if {
	url.scheme == "tcp"
} else := ["warning", $"kubelet looks for the socket at {url.path}"] if {
	url.scheme == "unix"
	url.host != ""
}

maybe_windows(scheme) if {
	scheme in {"tcp", "npipe"}
	input.launcher != "systemd"
}
