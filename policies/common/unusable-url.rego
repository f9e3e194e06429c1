# METADATA
# title: A component is given a URL at which it cannot be served
# description: |
#   The API server has spoken only HTTPS since 1.20, when its port 8080 went. A client takes a server without a scheme
#   for plain HTTP, and then sends no credentials. The URL of a scheduler's extender needs a scheme, and that of an
#   OpenID Connect issuer ends before `/.well-known`. The component starts, and each request fails.
# custom:
#   level: warning
#   triggers: [--master, kubeconfigs, config.extenders, --oidc-issuer-url]
package rules.unusable_url

import data.lib.kubeconfig
import data.lib.startup

findings contains {"message": message, "blame": [at]} if {
	some [at, name, server] in servers
	not startswith(server, "https://")
	port := kube.host_port(trim_suffix(trim_prefix(server, "http://"), "/")).number
	problem := $"{name} is {server}, so {input.component} speaks plain HTTP to port {port}, {port_fault(port)}"
	message := $"{problem}. Give the API server's https:// address, and credentials in a kubeconfig."
}

findings contains {"message": message, "blame": [["config.extenders", i, "urlPrefix"]]} if {
	some i, extender in input.config.extenders
	extender.urlPrefix != ""
	not contains(extender.urlPrefix, "://")
	message := $"urlPrefix {extender.urlPrefix} has no scheme, so no call reaches the extender. Add http:// or https://."
}

findings contains {"message": message, "blame": ["--oidc-issuer-url"]} if {
	contains(input.flags["oidc-issuer-url"], "/.well-known/openid-configuration")
	problem := "--oidc-issuer-url ends in the path that kube-apiserver adds itself"
	message := $"{problem}, so it finds no provider and refuses every token. Remove /.well-known/openid-configuration."
}

servers contains ["--master", "--master", input.flags.master]

servers contains [[cluster.at, "server"], "The kubeconfig's server", cluster.value.server] if {
	not startup.given("--master")
	some file, cluster in kubeconfig.clusters
	file in {"--kubeconfig", "--bootstrap-kubeconfig", "config.clientConnection.kubeconfig"}
}

port_fault(port) := "which serves only HTTPS" if port in {443, 6443, 8443}

port_fault(8080) := "which the API server has not served since 1.20" if input.minor >= 20
