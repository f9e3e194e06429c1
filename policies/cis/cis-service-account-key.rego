# METADATA
# title: Service account tokens have no key of their own
# description: |
#   Before 1.20, an API server without `--service-account-key-file` verifies tokens with its TLS key, so neither can
#   be rotated alone. Later ones need the flag, or an external signer (`--service-account-signing-endpoint`), which
#   passes.
# custom:
#   level: warning
#   components: [kube-apiserver]
#   profile: cis
#   tags: [security, cis, cis-1.2.22]
#   security-severity: 5.3
package rules.cis_service_account_key

import data.lib.cis
import data.lib.startup

findings contains cis.required(
	"1.2.22", ["--service-account-key-file"],
	"service account tokens have no key of their own",
) if {
	not startup.given("--service-account-signing-endpoint")
}
