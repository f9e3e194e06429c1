# METADATA
# description: The registries that Kubernetes no longer publishes to.
package lib.registry

# The last patch of each minor that a registry has, by its start. It has every earlier minor, and no later one.
# Sources: kubernetes.io/blog/2023/02/06/k8s-gcr-io-freeze-announcement and kubernetes/kubernetes issue 94013.
frozen := {
	"k8s.gcr.io": {"last": {24: 12, 25: 8, 26: 3}, "pause": 9, "when": "April 2023"},
	"gcr.io/google_containers": {"last": {18: 6}, "pause": 2, "when": "July 2020"},
	"gcr.io/google-containers": {"last": {18: 6}, "pause": 2, "when": "July 2020"},
}

# Whether a registry was frozen before a release. A version without a patch stands for the minor's first.
lacks(name, version) if version.minor > max(object.keys(frozen[name].last))

lacks(name, version) if version.patch > frozen[name].last[version.minor]

# Why an image of a component, or the pause image, was never published. It is undefined for any other.
absence(image) := $"{name} was frozen in {frozen[name].when}, before {tag}" if {
	[_, name, program, tag] := regex.find_all_string_submatch_n(`^(.*)/([a-z0-9-]+):([^@]+)$`, image, 1)[0]
	_is_later(name, program, tag)
} else := "the tags of Kubernetes' components start with v" if {
	regex.match(`^(registry\.k8s\.io|k8s\.gcr\.io)/kube-(apiserver|controller-manager|scheduler|proxy):1\.[\d.]+$`, image)
}

_is_later(name, program, tag) if {
	regex.match(`^(kube-(apiserver|controller-manager|scheduler|proxy)|hyperkube)`, program)
	lacks(name, kube.version(tag))
}

_is_later(name, program, tag) if {
	startswith(program, "pause")
	to_number(split(tag, ".")[1]) > frozen[name].pause
}
