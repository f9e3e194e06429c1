# METADATA
# title: The API server sends its calls to webhooks to an HTTP proxy
# description: |
#   The API server calls a webhook as `NAME.NAMESPACE.svc`, and matches that name against `NO_PROXY`. Neither the
#   service range nor `.cluster.local` covers it.
# custom:
#   level: warning
#   components: [kube-apiserver]
#   triggers: [env.HTTPS_PROXY, env.https_proxy]
package rules.proxied_webhooks

findings contains {"message": message, "blame": [$"env.{exceptions}", ["written", $"env.{proxy}"]]} if {
	proxy := [name | some name in ["HTTPS_PROXY", "https_proxy"]; input.env[name] != ""][0]
	not regex.match(`(^|,)\s*(\*|(\*?\.)?svc)\s*(,|$)`, object.get(input.env, exceptions, ""))
	problem := $"{proxy} is set and {exceptions} lacks .svc"
	message := $"{problem}, so kube-apiserver calls the cluster's webhooks through the proxy. Add .svc to it."
}

exceptions := "no_proxy" if {
	input.env.no_proxy
	not input.env.NO_PROXY
} else := "NO_PROXY"
