# METADATA
# title: etcd's TLS settings are incomplete or contradict each other
# description: |
#   A listener for https needs a certificate and its key, or `--auto-tls`. Peers have their own, in the flags that start
#   with `--peer-`; metrics use those for clients. etcd reads the clients' files only if it listens on https, and the
#   peers' always. It takes `TLS1.2` and `TLS1.3` as versions.
# custom:
#   level: error
#   components: [etcd]
#   triggers: [--listen-*, --peer-*, --cert-file, --key-file, --client-*, --tls-*, --self-signed-cert-validity]
package rules.etcd_tls

import data.lib.etcd
import data.lib.startup

# The listeners that take TLS, by the start of the flags for their certificate.
secure["--"] := [flag |
	some flag in ["--listen-client-urls", "--listen-client-http-urls", "--listen-metrics-urls"]
	etcd.secure(startup.value(flag))
]

secure["--peer-"] := ["--listen-peer-urls" | etcd.secure(input.flags["listen-peer-urls"]); not etcd.proxy]

bare(side) if {
	startup.empty($"{side}cert-file")
	startup.empty($"{side}key-file")
}

reads_files(side) if count(secure[side]) > 0

reads_files("--peer-")

findings contains startup.refusal([https, cert, key, auto], problem, $"Set {cert} and {key}, or use http.") if {
	shows_certificates
	some side, [flag] in {side: array.slice(flags, 0, 1) | some side, flags in secure}
	[cert, key, auto] := [$"{side}cert-file", $"{side}key-file", $"{side}auto-tls"]
	bare(side)
	startup.value(auto) == false
	https := [[flag, i] | some i, url in startup.value(flag); etcd.secure([url])][0]
	problem := $"{flag} has an https URL, and no certificate is set for it"
}

findings contains startup.needs(pair[i], pair[1 - i]) if {
	some side in ["--", "--peer-"]
	reads_files(side)
	not bare(side)
	some pair in [[$"{side}cert-file", $"{side}key-file"], [$"{side}client-cert-file", $"{side}client-key-file"]]
	some i in [0, 1]
}

findings contains startup.refusal(blame, problem, "Keep one.") if {
	startup.given("--peer-cert-file")
	flags := ["--peer-cert-allowed-cn", "--peer-cert-allowed-hostname"]
	every flag in flags {
		not startup.value(flag) in {"", [], [""]}
		input.written[flag]
	}
	blame := [startup.presence(flag) | some flag in flags]
	problem := $"{flags[0]} and {flags[1]} are both set"
}

findings contains startup.refusal([flag, $"{side}auto-tls"], $"{flag} is 0", "Give 1 year or more.") if {
	flag := "--self-signed-cert-validity"
	startup.value(flag) == 0
	not etcd.from_file
	some side in ["--", "--peer-"]
	startup.value($"{side}auto-tls")
	bare(side)
}

findings contains startup.refusal([flag], $"{flag} cannot be \"{version}\"", "Use TLS1.2 or TLS1.3.") if {
	some flag in ["--tls-min-version", "--tls-max-version"]
	version := startup.value(flag)
	not version in {"", "TLS1.2", "TLS1.3"}
}

findings contains startup.refusal(["--tls-min-version", "--tls-max-version"], problem, "Swap them.") if {
	[input.flags["tls-min-version"], input.flags["tls-max-version"]] == ["TLS1.3", "TLS1.2"]
	problem := "--tls-min-version is above --tls-max-version"
}

findings contains startup.refusal(blame, problem, "Remove the suites: those of TLS 1.3 cannot be chosen.") if {
	input.flags["tls-min-version"] == "TLS1.3"
	startup.given("--cipher-suites")
	blame := [startup.presence("--cipher-suites"), "--tls-min-version"]
	problem := "--cipher-suites is set, and --tls-min-version is TLS1.3"
}

# A unit often adds the certificates, as flags, to a file of variables that has none.
shows_certificates if input.closed

shows_certificates if {
	some flag in ["--cert-file", "--peer-cert-file", "--trusted-ca-file", "--peer-trusted-ca-file"]
	startup.given(flag)
}
