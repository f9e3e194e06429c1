# METADATA
# title: A scheduler extender is malformed
# description: |
#   An extender that prioritizes has a positive `weight`, and only one extender binds. A managed resource is an
#   extended one, named below a domain other than `kubernetes.io`, and belongs to one extender.
# custom:
#   level: error
#   components: [kube-scheduler]
#   since: 18
#   triggers: [config.extenders]
package rules.invalid_scheduler_extender

import data.lib.document
import data.lib.startup

at := "config.extenders"

resources := [{"at": [at, i, "managedResources", j, "name"], "name": object.get(resource, "name", "")} |
	some i, extender in input.config.extenders
	some j, resource in extender.managedResources
]

findings contains document.positive([at, i], extender, "weight") if {
	some i, extender in input.config.extenders
	extender.prioritizeVerb != ""
}

findings contains startup.refusal([binders[1], binders[0]], "Two extenders have a bindVerb", "Let only one bind.") if {
	binders := [[at, i, "bindVerb"] | some i, extender in input.config.extenders; extender.bindVerb != ""]
}

findings contains startup.refusal(
	[resource.at],
	$"The managed resource \"{resource.name}\" is not an extended resource",
	"Write it like example.com/gpu.",
) if {
	some resource in resources
	not extended(resource.name)
}

findings contains startup.refusal(
	[resources[later].at, resources[first].at],
	$"The resource \"{resources[later].name}\" is managed twice",
	"Leave it to one extender.",
) if {
	some [later, first] in kube.repeats([resource.name | some resource in resources])
}

findings contains document.excludes([at, i, "tlsConfig"], extender.tlsConfig, "insecure", key) if {
	some i, extender in input.config.extenders
	extender.tlsConfig.insecure
	some key in ["caFile", "caData"]
}

extended(name) if {
	kube.is_qualified_name(name)
	contains(name, "/")
	not regex.match(`kubernetes\.io/|^requests\.`, name)
}
