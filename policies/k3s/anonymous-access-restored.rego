# METADATA
# title: An authentication file turns anonymous access back on
# description: |
#   k3s and RKE2 turn anonymous requests off with a flag. Since May 2025 they leave that flag out beside
#   `authentication-config`, so the API server's default holds, which lets such requests in, unless the file says
#   otherwise.
# custom:
#   level: warning
#   components: [kube-apiserver]
#   triggers: [facts.withheldFlags]
package rules.anonymous_access_restored

findings contains {"message": message, "blame": [["facts.withheldFlags", i]]} if {
	not input.written["--anonymous-auth"]
	file := input.documents.AuthenticationConfiguration
	not file.anonymous
	some i, flag in input.facts.withheldFlags
	flag.name == "anonymous-auth"
	problem := $"Beside {flag.value}, {input.launcher} no longer turns anonymous requests off"
	message := $"{problem}, and the file does not either. Set anonymous.enabled to false in it."
}
