# METADATA
# title: The API server cannot issue or verify service account tokens
# description: |
#   From 1.20 the API server needs `--service-account-issuer`, `--service-account-key-file` and
#   `--service-account-signing-key-file`; an external signer replaces the two files. Before that, the issuer and
#   the signing key are optional, but go together, and `--api-audiences` needs them.
# custom:
#   level: error
#   components: [kube-apiserver]
#   triggers: [
#     "!--service-account-issuer", "!--service-account-key-file", "!--service-account-signing-key-file",
#     --service-account-issuer, --service-account-key-file, --service-account-signing-key-file, --api-audiences,
#     ]
package rules.missing_service_account_flags

import data.lib.startup

purposes := {
	"--service-account-issuer": "the URL that tokens name as their issuer",
	"--service-account-key-file": "the public key that verifies tokens",
	"--service-account-signing-key-file": "the private key that signs tokens",
}

findings contains startup.refusal([flag], $"{flag} is not set", $"Set it to {purposes[flag]}.") if {
	input.minor >= 20
	some flag in required
	startup.empty(flag)
}

# The flag may be repeated, so an empty value is one more file.
findings contains startup.refusal([[flag, i]], $"{flag} is empty", $"Set it to {purposes[flag]}.") if {
	flag := "--service-account-key-file"
	some i, path in input.flags["service-account-key-file"]
	path == ""
}

findings contains startup.needs(flag, partner) if {
	input.minor < 20
	some flag in ["--service-account-issuer", "--service-account-signing-key-file", "--api-audiences"]
	some partner in ["--service-account-issuer", "--service-account-signing-key-file"]
}

required contains "--service-account-issuer"

required contains flag if {
	not startup.given("--service-account-signing-endpoint")
	some flag in ["--service-account-key-file", "--service-account-signing-key-file"]
}
