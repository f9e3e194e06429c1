# METADATA
# title: A feature is on in one place, and off in another that it needs
# description: |
#   The API server drops the fields of a feature whose gate it has off, whatever the kubelet's or the scheduler's gates
#   say. And a gate does not turn on the API that its feature uses: an alpha or beta one takes `--runtime-config`.
#   Without it the components that watch that API wait for ever.
# custom:
#   level: warning
#   components: [kube-apiserver, kube-controller-manager, kube-scheduler, kubelet]
#   triggers: [
#     gates.DynamicResourceAllocation, gates.VolumeAttributesClass, gates.MutatingAdmissionPolicy,
#     gates.ValidatingAdmissionPolicy, gates.MultiCIDRServiceAllocator, gates.InPlacePodVerticalScaling,
#     gates.UserNamespacesSupport, gates.SidecarContainers, gates.ImageVolume, gates.PodLevelResources,
#     ]
package rules.half_enabled_feature

import data.lib.cluster

findings contains {"message": message, "blame": [$"gates.{gate}", "--runtime-config"]} if {
	input.component == "kube-apiserver"
	some gate, api in apis
	input.written[$"gates.{gate}"]
	input.gates[gate]
	input.minor < api.stable
	every key, _ in input.flags["runtime-config"] {
		not regex.match($`^(api/(all|alpha|beta)$|{api.group}/)`, key)
	}
	problem := $"{gate} is on, and its API is off: --runtime-config names no version of {api.group}"
	message := $"{problem}, so the feature does not work, and what watches that API never starts. Turn it on there."
}

findings contains {"message": message, "blame": [$"gates.{gate}", off[0]]} if {
	input.component != "kube-apiserver"
	some gate in with_fields
	input.written[$"gates.{gate}"]
	input.gates[gate]
	off := [[other.at, "gates", gate] | some other in cluster.fellows("kube-apiserver"); other.it.gates[gate] == false]
	count(off) == count(input.cluster["kube-apiserver"])
	problem := $"{gate} is on for {input.component} and off for kube-apiserver"
	message := $"{problem}, which drops or refuses the fields of pods that use it. Turn it on there too."
}

# The API group of each feature, and the minor from which that is served by default.
apis := {
	"DynamicResourceAllocation": {"group": "resource.k8s.io", "stable": 34},
	"VolumeAttributesClass": {"group": "storage.k8s.io", "stable": 34},
	"MutatingAdmissionPolicy": {"group": "admissionregistration.k8s.io", "stable": 36},
	"ValidatingAdmissionPolicy": {"group": "admissionregistration.k8s.io", "stable": 30},
	"MultiCIDRServiceAllocator": {"group": "networking.k8s.io", "stable": 33},
}

with_fields := [
	"DynamicResourceAllocation", "InPlacePodVerticalScaling", "UserNamespacesSupport", "SidecarContainers",
	"ImageVolume", "PodLevelResources",
]
