# METADATA
# description: A container runtime, and the kubelets that use it.
package lib.runtime

# The indexes of the cluster's kubelets that may use this runtime's files. A distribution brings a runtime of its own.
_all contains i if {
	some i, kubelet in input.cluster.kubelet
	kubelet.launcher in {"", "systemd", "pod", "kubeadm"}
	_shares_image(kubelet)
}

# kind's nodes have the runtime of their image, and not the host's.
_shares_image(kubelet) if kubelet.provider == input.provider

_shares_image(kubelet) if not "kind" in {kubelet.provider, input.provider}

# The machine's own unit settles it, if its configuration is in view.
_local contains i if {
	some i in _all
	input.cluster.kubelet[i].local
	input.cluster.kubelet[i].launcher == "systemd"
	input.cluster.kubelet[i].config.cgroupDriver
}

kubelets := _local if {
	count(_local) > 0
} else := _all

# A kubelet's socket, with the setting that gives it. The default counts only if the command line is in view.
endpoint(i) := {"path": socket(value), "blame": ["cluster.kubelet", i, "config", "containerRuntimeEndpoint"]} if {
	input.minor >= 27
	kubelet := input.cluster.kubelet[i]
	_states_endpoint(kubelet)
	value := kubelet.config.containerRuntimeEndpoint
} else := {"path": socket(value), "blame": ["cluster.kubelet", i, "flags", "container-runtime-endpoint"]} if {
	kubelet := input.cluster.kubelet[i]
	kubelet.written["--container-runtime-endpoint"]
	value := kubelet.flags["container-runtime-endpoint"]
}

_states_endpoint(kubelet) if kubelet.written["config.containerRuntimeEndpoint"]

_states_endpoint(kubelet) if kubelet.launcher == "systemd"

# /var/run is a link to /run.
socket(address) := regex.replace(trim_prefix(address, "unix://"), `^/+(var/)?run/`, "/run/")

_word := {"containerd": "containerd", "cri-o": "crio"}[input.component]

names_it(i) if {
	contains(endpoint(i).path, _word)
	not regex.match(`k3s|k0s|microk8s|docker`, endpoint(i).path)
	not _uses_docker(i)
}

_uses_docker(i) if input.cluster.kubelet[i].flags["container-runtime"] == "docker"

has_rival if input.cluster[{"containerd": "cri-o", "cri-o": "containerd"}[input.component]]

# The kubelets that use the runtime: by its socket, or because the cluster has no other.
users contains i if {
	some i in kubelets
	names_it(i)
}

users contains i if {
	not has_rival
	not _some_name_another
	some i in kubelets
	not endpoint(i)
	not _uses_docker(i)
}

_some_name_another if {
	some i in kubelets
	endpoint(i)
	not names_it(i)
}

# Whether a kubelet takes its cgroup driver from a runtime that tells it.
asks_for_driver(i) if {
	input.minor >= 28
	object.get(input.cluster.kubelet[i].gates, "KubeletCgroupDriverFromCRI", input.minor >= 31)
}

# The major releases of containerd that a node may have. Kubernetes 1.30 is the first that containerd 2 supports.
# kind's images had it from 1.29, and have no other from 1.33.
majors := {"one"} if {
	input.config.majors.one
	input.minor < _first_with_two
} else := {"two"} if {
	input.provider == "kind"
	input.minor >= 33
} else := object.keys(input.config.majors)

_first_with_two := 29 if {
	input.provider == "kind"
} else := 30

# A fault is an error if every release that a node may have has it.
level(failing) := "error" if {
	failing == majors
} else := "warning"

# The name of the releases that have a fault.
subject(failing) := "containerd" if {
	count(failing) == 2
} else := "containerd 1.x" if {
	"one" in failing
} else := "containerd 2.x"

# The releases that a fact's `by` stands for.
releases(by) := majors & object.get({"containerd 1.x": {"one"}, "containerd 2.x": {"two"}}, by, majors)

setting(major, key) := ["config.majors", major, key]

# A file that does not configure the CRI plugin, and that no kubelet is near, may be Docker's.
serves_kubernetes if input.component == "cri-o"

serves_kubernetes if input.config.configuresCRI

serves_kubernetes if count(kubelets) > 0
