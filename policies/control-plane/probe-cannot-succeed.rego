# METADATA
# title: A flag defeats the pod's health probe
# description: |
#   The kubelet probes a control plane pod over HTTPS, without credentials. If the component listens elsewhere, or
#   turns anonymous requests away, it starts but the probe fails: the kubelet restarts it again and again, or never
#   finds it ready. kubeadm's probes follow `bind-address`, and no other of the `extraArgs`.
# custom:
#   level: warning
#   components: [kube-apiserver, kube-controller-manager, kube-scheduler]
#   triggers: [container, --anonymous-auth, --secure-port, documents.AuthenticationConfiguration.anonymous]
package rules.probe_cannot_succeed

import data.lib.probing

probes contains probe if some probe in probing.written

probes contains {"name": "the probe that kubeadm adds", "get": get, "blame": []} if {
	input.launcher == "kubeadm"
	not input.container.spec.livenessProbe
	get := object.union({"scheme": "HTTPS"}, kubeadm_probes[input.component])
}

# The API server's port is that of the node's own endpoint, which may be in another file.
kubeadm_probes["kube-apiserver"] := {"path": "/livez"}

kubeadm_probes["kube-controller-manager"] := {"port": 10257} if input.minor >= 18

kubeadm_probes["kube-scheduler"] := {"port": 10259} if input.minor >= 18

# The insecure ports, which are gone by 1.23.
retired := {"kube-apiserver": 8080, "kube-controller-manager": 10252, "kube-scheduler": 10251}

findings contains probing.failure(probe, ["--secure-port"], $"--secure-port is {port}", remedy) if {
	some probe in probes
	probed := probing.port_of(probe.get)
	port := input.flags["secure-port"]
	probed != port
	aims_at_component(probe.get, probed)
	remedy := $"Probe that port, not {probed}."
}

findings contains probing.failure(probe, ["--secure-port"], $"Port {port} serves HTTPS", remedy) if {
	some probe in probes
	port := input.flags["secure-port"]
	probing.port_of(probe.get) == port
	object.get(probe.get, "scheme", "HTTP") == "HTTP"
	remedy := "Set the scheme to HTTPS."
}

findings contains probing.failure(probe, ["--bind-address"], $"--bind-address is {bound.address}", remedy) if {
	some probe in probes
	probe.blame != []
	probing.port_of(probe.get) == input.flags["secure-port"]
	bound := kube.ip(input.flags["bind-address"])
	bound.unspecified == false
	misses(object.get(probe.get, "host", ""), bound)
	remedy := "Make that the probe's host."
}

findings contains probing.failure(probe, [setting], problem, remedy) if {
	input.component == "kube-apiserver"
	some probe in probes
	probe.get.scheme == "HTTPS"
	not probe.get.httpHeaders
	[setting, problem] := anonymous_refusal(probe.get.path)
	remedy := "Allow anonymous requests to the probe's path, or probe the TCP port instead."
}

# Without a host, a probe goes to the pod's own address.
misses("", bound) if bound.loopback

misses(host, bound) if kube.ip(host).address != bound.address

# A plain probe of any other port may be meant for a sidecar.
aims_at_component(get, _) if get.scheme == "HTTPS"

aims_at_component(_, port) if {
	input.minor >= 23
	port == retired[input.component]
}

anonymous := input.documents.AuthenticationConfiguration.anonymous

anonymous_refusal(path) := ["--anonymous-auth", "--anonymous-auth is false"] if {
	input.flags["anonymous-auth"] == false
} else := ["documents.AuthenticationConfiguration.anonymous", "anonymous requests are not enabled"] if {
	object.get(anonymous, "enabled", false) == false
} else := ["documents.AuthenticationConfiguration.anonymous.conditions", $"anonymous.conditions lacks {bare}"] if {
	count(anonymous.conditions) > 0
	bare := split(path, "?")[0]
	not bare in {condition.path | some condition in anonymous.conditions}
}
