# METADATA
# title: A kubeconfig leads to no server
# description: |
#   A client follows `current-context` to a context, and from there to a cluster and its `server`. Other contexts
#   do not matter. Names are distinct within each list. A context whose user is not in the file has no credentials.
# custom:
#   level: error
#   triggers: [kubeconfigs]
package rules.kubeconfig_without_server

import data.lib.document
import data.lib.kubeconfig
import data.lib.startup

findings contains kubeconfig.weighed(file, finding) if {
	some file, config in input.kubeconfigs
	some list in ["clusters", "contexts", "users"]
	some finding in document.repeated(["kubeconfigs", file, list], config[list], "name")
}

findings contains kubeconfig.weighed(file, finding) if {
	some file, config in input.kubeconfigs
	name := config["current-context"]
	name != ""
	not kubeconfig.contexts[file]
	finding := dangling(file, ["kubeconfigs", file, "current-context"], "contexts", name)
}

findings contains kubeconfig.weighed(file, finding) if {
	some file, config in input.kubeconfigs
	not document.filled(config, "current-context")
	lacks_cluster(file)
	finding := startup.refusal(
		array.concat([["kubeconfigs", file, "current-context"]], name_settings(file, "clusters")),
		"The kubeconfig has no current-context",
		"Set it to the name of a context.",
	)
}

findings contains kubeconfig.weighed(file, dangling(file, [context.at, "cluster"], "clusters", name)) if {
	some file, context in kubeconfig.contexts
	input.kubeconfigs[file]["current-context"] != ""
	lacks_cluster(file)
	name := kubeconfig.wanted(file, "cluster")
}

findings contains kubeconfig.weighed(file, document.required(cluster.at, cluster.value, "server", "The cluster")) if {
	not input.container.inCluster
	some file, cluster in kubeconfig.clusters
	not overridden(file)
}

findings contains kubeconfig.weighed(file, finding) if {
	some file, cluster in kubeconfig.clusters
	not overridden(file)
	contains(cluster.value.server, "://")
	not has_host(cluster.value.server)
	finding := startup.refusal([[cluster.at, "server"]], "server is not a URL", "Write it like https://host:6443.")
}

findings contains {
	"level": "warning",
	"blame": array.concat([[context.at, "user"]], name_settings(file, "users")),
	"message": concat("", [
		$"The kubeconfig has no user \"{name}\", so {input.component} connects without credentials. ",
		$"Name one of its users.{kube.did_you_mean(name, names(file, "users"))}",
	]),
} if {
	some file, context in kubeconfig.contexts
	name := context.value.user
	name != ""
	kubeconfig.secure(file)
	not kubeconfig.users[file]
}

# A client with no cluster falls back on its service account.
lacks_cluster(file) if {
	not kubeconfig.clusters[file]
	not overridden(file)
	not input.container.inCluster
}

overridden(file) if {
	file in {"--kubeconfig", "config.clientConnection.kubeconfig"}
	startup.given("--master")
}

has_host(server) if kube.url(server).host != ""

names(file, list) := [item.name | some item in input.kubeconfigs[file][list]]

name_settings(file, list) := [["kubeconfigs", file, list, i, "name"] | some i, _ in input.kubeconfigs[file][list]] if {
	count(input.kubeconfigs[file][list]) > 0
} else := [["kubeconfigs", file, list]]

dangling(file, setting, list, name) := startup.refusal(
	array.concat([setting], name_settings(file, list)),
	$"{subjects[list]} is \"{name}\", which is not in the kubeconfig's {list}",
	$"Give it the name of one that is.{kube.did_you_mean(name, names(file, list))}",
)

subjects := {"contexts": "current-context", "clusters": "context.cluster"}
