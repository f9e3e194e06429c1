# METADATA
# title: etcd cannot use its cipher suites
# description: |
#   etcd takes Go's names of cipher suites, with only commas between them. To serve HTTP/2 on an https client URL it
#   needs an ECDHE suite with AES-128-GCM. Early releases of 3.4 know fewer names, and want the suites that HTTP/2
#   allows to come first.
# custom:
#   level: error
#   components: [etcd]
#   triggers: [--cipher-suites]
package rules.etcd_cipher_suites

import data.lib.etcd
import data.lib.startup

suites := input.flags["cipher-suites"]

shared := [
	"RC4_128_SHA", "AES_128_CBC_SHA", "AES_256_CBC_SHA", "AES_128_CBC_SHA256", "AES_128_GCM_SHA256",
	"AES_256_GCM_SHA384",
]

ciphers := {
	"RSA": array.concat(shared, ["3DES_EDE_CBC_SHA"]),
	"ECDHE_RSA": array.concat(shared, ["3DES_EDE_CBC_SHA", "CHACHA20_POLY1305"]),
	"ECDHE_ECDSA": array.concat(shared, ["CHACHA20_POLY1305"]),
}

early contains $"TLS_{exchange}_WITH_{cipher}" if {
	some exchange, names in ciphers
	some cipher in names
}

later := {
	"TLS_AES_128_GCM_SHA256", "TLS_AES_256_GCM_SHA384", "TLS_CHACHA20_POLY1305_SHA256",
	"TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256", "TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256",
}

known := early | later

unknown := [i | some i, suite in suites; is_string(suite); not suite in known]

findings contains startup.refusal([["--cipher-suites", i]], $"--cipher-suites has {problem}", remedy) if {
	some i in unknown
	[problem, remedy] := fault(suites[i])

	# Quotes or spaces around every suite are one mistake.
	i == min({j | some j in unknown; fault(suites[j])[0] == problem})
}

findings contains startup.refusal(["--cipher-suites", https], problem, $"Add {concat(" or ", needed)}.") if {
	count(suites) > 0
	unknown == []
	not input.flags["tls-min-version"] == "TLS1.3"
	every suite in needed {
		not suite in suites
	}
	problem := "--cipher-suites lacks the cipher suite that HTTP/2 needs"
}

findings contains of_early_releases([["--cipher-suites", i]], $"has {suites[i]}", "Remove it.") if {
	etcd.minor == 4
	i := min({j | some j, suite in suites; suite in later})
}

findings contains of_early_releases(blame, problem, "Put the ECDHE suites with GCM or ChaCha20 first.") if {
	etcd.minor == 4
	weak := min({i | some i, suite in suites; regex.match(`^TLS_(RSA_|.*_(CBC|RC4)_)`, suite)})
	late := min({i | some i, suite in suites; i > weak; regex.match(`^TLS_ECDHE_.*(GCM|CHACHA20)`, suite)})
	blame := [["--cipher-suites", late], https]
	problem := $"has {suites[late]} after {suites[weak]}"
}

fault(suite) := ["quotes that no shell takes off, so they are part of a cipher suite's name", "Remove them."] if {
	regex.match(`["']`, suite)
} else := ["an empty cipher suite", "Remove the stray comma, or the whole setting."] if {
	suite == ""
} else := ["a space, which is taken as part of a cipher suite's name", "Put only commas between them."] if {
	regex.match(`\s`, suite)
} else := [$"the unknown cipher suite {suite}", $"Use Go's name for it.{kube.did_you_mean(suite, sort(known))}"]

needed := ["TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256", "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256"]

# The flag whose URLs serve HTTP. If that has its own, the client URLs serve only gRPC.
http_flag := "--listen-client-http-urls" if {
	startup.given("--listen-client-http-urls")
} else := "--listen-client-urls"

https := [[http_flag, i] | some i, url in startup.value(http_flag); etcd.secure([url])][0]

of_early_releases(blame, problem, remedy) := {
	"level": early_level,
	"blame": blame,
	"message": $"--cipher-suites {problem}, on which early releases of etcd 3.4, such as 3.4.16, exit. {remedy}",
}

early_level := "error" if {
	input.release.patch <= 16
} else := "warning"
