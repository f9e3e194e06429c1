# METADATA
# title: The cipher suites do not suit HTTP/2
# description: |
#   HTTP/2 over TLS 1.2 needs an ECDHE suite with AES-128-GCM. Without one the component exits when it begins to
#   serve, unless it serves only TLS 1.3 or no HTTP/2. Up to 1.21 it also wants the suites that HTTP/2 allows to come
#   before all others.
# custom:
#   level: error
#   components: [kube-apiserver, kube-controller-manager, kube-scheduler]
#   triggers: [--tls-cipher-suites]
package rules.cipher_suites_break_http2

import data.lib.startup

needed := ["TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256", "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256"]

suites := input.flags["tls-cipher-suites"] if {
	input.flags["secure-port"] != 0
	not input.flags["disable-http2-serving"]
	not only_tls13
}

only_tls13 if {
	input.minor >= 22
	input.flags["tls-min-version"] == "VersionTLS13"
}

findings contains startup.refusal(
	["--tls-cipher-suites", "--tls-min-version", "--disable-http2-serving"],
	"--tls-cipher-suites lacks the suite that HTTP/2 needs",
	$"Add {concat(" or ", needed)}.",
) if {
	count(suites) > 0
	every suite in needed {
		not suite in suites
	}
}

findings contains startup.refusal(
	[["--tls-cipher-suites", late], ["--tls-cipher-suites", early]],
	$"--tls-cipher-suites has {suites[late]} after {suites[early]}, which HTTP/2 forbids",
	"Put the ECDHE suites with GCM or ChaCha20 first.",
) if {
	input.minor <= 21
	early := min({i | some i, suite in suites; regex.match(`^TLS_(RSA_|.*_(CBC|RC4)_)`, suite)})
	late := min({i | some i, suite in suites; i > early; regex.match(`^TLS_ECDHE_.*(GCM|CHACHA20)`, suite)})
}
