# METADATA
# title: The credentials or TLS settings of a kubeconfig cannot be used
# description: |
#   A certificate or key is given as a file or as data, not both, and a client certificate needs its key. A cluster
#   that skips verification has no authority. An `exec` plugin has a `command` and an `apiVersion`: `v1alpha1` went
#   in 1.24, and `v1`, from 1.22, needs an `interactiveMode`. Only the current context's user and cluster count.
# custom:
#   level: error
#   triggers: [kubeconfigs]
package rules.invalid_kubeconfig_credentials

import data.lib.document
import data.lib.kubeconfig
import data.lib.startup

findings contains kubeconfig.weighed(file, finding) if some [file, finding] in faults

faults contains [file, document.excludes(cluster.at, cluster.value, key, $"{key}-data")] if {
	some file, cluster in kubeconfig.clusters
	key := "certificate-authority"
}

faults contains [file, document.excludes(cluster.at, cluster.value, "insecure-skip-tls-verify", key)] if {
	some file, cluster in kubeconfig.clusters
	kubeconfig.secure(file)
	cluster.value["insecure-skip-tls-verify"]
	some key in ["certificate-authority", "certificate-authority-data"]
}

faults contains [file, startup.refusal([[cluster.at, "proxy-url"]], problem, "Write it like http://proxy:3128.")] if {
	some file, cluster in kubeconfig.clusters
	regex.match(`(?i)^($|https?:|socks5:)`, cluster.value["proxy-url"]) == false
	problem := "proxy-url is not an http, https or socks5 URL"
}

# TFMwdExT is how PEM starts when it is put through base64 twice.
faults contains [file, startup.refusal([[part.at, key]], $"{key} is encoded twice", "Encode the PEM once.")] if {
	some parts in [kubeconfig.clusters, kubeconfig.users]
	some file, part in parts
	kubeconfig.secure(file)
	some key in ["certificate-authority-data", "client-certificate-data", "client-key-data"]
	startswith(part.value[key], "TFMwdExT")
	must_be_pem(key)
}

faults contains [file, document.excludes(user.at, user.value, key, $"{key}-data")] if {
	some file, user in certified
	some key in ["client-certificate", "client-key"]
}

faults contains [file, startup.refusal(blame, "The user has a client certificate but no key", "Set client-key.")] if {
	some file, user in certified
	not document.filled(user.value, "client-key")
	not document.filled(user.value, "client-key-data")
	blame := [[user.at, "client-key"], [user.at, "client-key-data"]]
}

faults contains [file, document.excludes(user.at, user.value, key, other)] if {
	some file, user in kubeconfig.users
	some [key, other] in [["username", "token"], ["password", "token"], ["auth-provider", "exec"]]
}

faults contains [file, document.required(user.at, user.value, "as", $"A user with {key}")] if {
	some file, user in kubeconfig.users
	some key in ["as-groups", "as-uid"]
	document.filled(user.value, key)
}

faults contains [file, document.required(user.at, user.value, "as", "A user with as-user-extra")] if {
	some file, user in kubeconfig.users
	count(user.value["as-user-extra"]) > 0
}

faults contains [file, startup.refusal([[user.at, "auth-provider", "name"]], problem, "Use an exec plugin.")] if {
	some file, user in kubeconfig.users
	kubeconfig.secure(file)
	name := object.get(user.value["auth-provider"], "name", "")
	not name in {"oidc", "gcp", "azure", "openstack"}
	problem := $`There is no auth-provider named "{name}"`
}

faults contains [file, document.required(plugin.at, plugin.value, key, "exec")] if {
	some file, plugin in plugins
	some key in ["command", "apiVersion"]
}

faults contains [file, document.one_of(plugin.at, plugin.value, "apiVersion", exec_versions)] if {
	some file, plugin in plugins
	kubeconfig.secure(file)
}

faults contains [file, document.required(plugin.at, plugin.value, "interactiveMode", "An exec plugin of v1")] if {
	input.minor >= 22
	some file, plugin in plugins
	plugin.value.apiVersion == "client.authentication.k8s.io/v1"
}

faults contains [file, document.one_of(plugin.at, plugin.value, "interactiveMode", modes)] if {
	some file, plugin in plugins
	modes := ["Never", "IfAvailable", "Always"]
}

faults contains [file, document.required([plugin.at, "env", i], variable, "name", "An item of env")] if {
	some file, plugin in plugins
	some i, variable in plugin.value.env
}

certified[file] := user if {
	some file, user in kubeconfig.users
	some key in ["client-certificate", "client-certificate-data"]
	document.filled(user.value, key)
}

plugins[file] := {"at": [user.at, "exec"], "value": user.value.exec} if some file, user in kubeconfig.users

exec_versions := [name |
	some [version, since, until] in [["v1", 22, input.minor], ["v1beta1", 0, input.minor], ["v1alpha1", 0, 23]]
	since <= input.minor
	input.minor <= until
	name := $"client.authentication.k8s.io/{version}"
]

must_be_pem(_) if input.minor >= 21

must_be_pem(key) if key != "certificate-authority-data"
