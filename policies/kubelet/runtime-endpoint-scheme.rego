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

import data.lib.node
import data.lib.startup

remedy := "Write unix:// and then the socket's absolute path."

findings contains startup.refusal([setting], $`\{{setting}} is "{endpoint}"`, remedy) if {
	some setting, endpoint in endpoints
	scheme := kube.url(endpoint).scheme
	not scheme in {"", "unix"}
	not maybe_windows(scheme)
}

findings contains warning(setting, "kubelet refuses to start on Linux") if {
	maybe_windows("tcp")
	some setting, endpoint in endpoints
	kube.url(endpoint).scheme == "tcp"
}

findings contains startup.refusal([setting], $`\{{setting}} is "{endpoints[setting]}"`, remedy) if {
	some setting, url in relative
	url.path == ""
	not dials_later(setting)
}

findings contains warning(setting, "kubelet can pull no image") if {
	some setting, url in relative
	url.path == ""
	dials_later(setting)
}

findings contains node.setting(finding, setting, $"unix:///{url.host}{url.path}") if {
	some setting, url in relative
	url.path != ""
	finding := warning(setting, $"kubelet looks for the socket at {url.path}")
}

# The sockets whose first folder is read as a host.
relative[setting] := kube.url($"unix://{trim_prefix(endpoint, "unix://")}") if {
	some setting, endpoint in endpoints
	regex.match(`^(unix://)?[^/\\:]+(/|$)`, endpoint)
}

warning(setting, outcome) := {"level": "warning", "message": message, "blame": [setting]} if {
	message := $`\{{setting}} is "{endpoints[setting]}": {outcome}. {remedy}`
}

endpoints[$"config.{field}"] := input.config[field] if {
	some field in ["containerRuntimeEndpoint", "imageServiceEndpoint"]
}

endpoints[$"--{flag}"] := input.flags[flag] if {
	input.minor < 27
	not docker
	some flag in ["container-runtime-endpoint", "image-service-endpoint"]
}

# Before 1.24 the kubelet may use Docker, whose shim takes other endpoints.
docker if {
	input.minor < 24
	not input.flags["container-runtime"] == "remote"
}

maybe_windows(scheme) if {
	scheme in {"tcp", "npipe"}
	not input.traits.linux
}

dials_later("--image-service-endpoint") if input.minor < 23
