# METADATA
# title: An image was never published under this name
# description: |
#   `gcr.io/google_containers` got nothing after 1.18.6, and `k8s.gcr.io` nothing after 1.24.12, 1.25.8 and 1.26.3.
#   Under any repository but its own default, which is `registry.k8s.io` from 1.25, kubeadm asks for `coredns`, while
#   both registries have `coredns/coredns`. It is a warning, since a mirror, a redirect or a preloaded image may serve.
# custom:
#   level: warning
#   triggers:
#     - container.image
#     - --pod-infra-container-image
#     - documents.ClusterConfiguration.imageRepository
#     - documents.ClusterConfiguration.dns.imageRepository
package rules.unpublished_image

import data.lib.registry

repository := "documents.ClusterConfiguration.imageRepository"

configuration := input.documents.ClusterConfiguration

findings contains {"message": message, "blame": [setting]} if {
	some [setting, image] in images
	message := $"The image {image} was never published: {registry.absence(image)}. Use registry.k8s.io/{right(image)}."
}

findings contains {"message": message, "blame": blame} if {
	input.provider != "kind"
	[blame, problem] := repository_fault(configuration.imageRepository)
	message := $"imageRepository is {configuration.imageRepository}, {problem}. Use registry.k8s.io, or remove the field."
}

findings contains {"message": message, "blame": ["documents.ClusterConfiguration.dns.imageRepository"]} if {
	input.minor >= 21
	some name in ["registry.k8s.io", "k8s.gcr.io"]
	configuration.dns.imageRepository in {name, $"{name}/coredns/coredns"}
	problem := $"kubeadm asks dns.imageRepository for {configuration.dns.imageRepository}/coredns, which does not exist"
	message := $"{problem}. Use registry.k8s.io/coredns."
}

images contains ["container.image", input.container.image]

images contains ["--pod-infra-container-image", input.flags["pod-infra-container-image"]]

right(image) := regex.replace(regex.replace(image, `^.*/`, ""), `^(kube-.*):1`, "$1:v1")

repository_fault(name) := [[repository], $"which was frozen in {registry.frozen[name].when}, before this release"] if {
	registry.lacks(name, version)
} else := [[repository, "documents.ClusterConfiguration.dns.imageRepository"], problem] if {
	name == "k8s.gcr.io"
	input.minor >= 25
	object.get(configuration, ["dns", "imageRepository"], "") == ""
	problem := $"under which kubeadm {input.version} asks for k8s.gcr.io/coredns, an image that does not exist"
}

version := stated if {
	stated := kube.version(configuration.kubernetesVersion)
	stated.minor == input.minor
} else := {"minor": input.minor}
