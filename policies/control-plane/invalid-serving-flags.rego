# METADATA
# title: A flag of the HTTPS server is malformed
# description: |
#   An item of `--tls-sni-cert-key` is a certificate and a key, perhaps followed by a colon and domains. The lists of
#   request headers have no empty item, and that of UID headers holds the standard one. A path that needs no
#   authorization may have a `*` only at its end.
# custom:
#   level: error
#   components: [kube-apiserver, kube-controller-manager, kube-scheduler]
#   triggers: [--tls-sni-cert-key, --requestheader-*, --authorization-always-allow-paths]
package rules.invalid_serving_flags

import data.lib.startup

findings contains startup.refusal(
	[["--tls-sni-cert-key", i]],
	"--tls-sni-cert-key does not name a certificate and a key",
	"Write it like a.crt,a.key or a.crt,a.key:example.com.",
) if {
	some i, item in input.flags["tls-sni-cert-key"]
	regex.match(`^[^:,]*,[^:,]*(:.*\S.*)?$`, item) == false
}

findings contains startup.refusal([[flag, i]], $"{flag} has an empty item", "Remove the stray comma.") if {
	checks_headers
	some list in ["username-headers", "group-headers", "uid-headers", "extra-headers-prefix", "allowed-names"]
	flag := $"--requestheader-{list}"
	some i, item in startup.value(flag)
	trim_space(item) == ""
}

findings contains startup.refusal([flag], $"{flag} lacks X-Remote-Uid", "Add that header.") if {
	flag := "--requestheader-uid-headers"
	headers := {lower(header) | some header in startup.value(flag)}
	count(headers) > 0
	not "x-remote-uid" in headers
}

findings contains startup.refusal(
	[["--authorization-always-allow-paths", i]],
	$"--authorization-always-allow-paths has {path}, with a * before its end",
	"Use * only as the last character.",
) if {
	input.flags["secure-port"] != 0
	some i, path in input.flags["authorization-always-allow-paths"]
	regex.match(`\*.`, path)
}

checks_headers if input.component != "kube-apiserver"

checks_headers if input.minor >= 26
