# METADATA
# description: How far the program in a container can be taken for Kubernetes' own.
package lib.image

# The image is named as Kubernetes names it, so it is taken for a copy, whatever its registry.
mirrored if input.container.stock

mirrored if {
	regex.match($`(^|/){input.component}(-[a-z0-9]+)?([:@].*)?$`, input.container.image)

	# A sub-project's build has a folder, and a version of its own.
	not regex.match(`^(registry\.k8s\.io|k8s\.gcr\.io)/.*/|/scheduler-plugins/|:v0\.`, input.container.image)
}

# A distribution's own image, whose program may have other flags and plugins.
custom if {
	not mirrored
	not contains(input.container.image, "hyperkube")
	is_string(input.container.image)
}

level := "warning" if {
	custom
} else := "error"

# A fix is not safe for a program that may not have the fault.
trusted(fix) := object.union(fix, {"safe": false}) if {
	custom
} else := fix

caveat := $" Only a warning: the image {input.container.image} may hold another build." if {
	custom
} else := ""
