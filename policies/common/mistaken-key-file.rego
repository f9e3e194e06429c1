# METADATA
# title: A file's name says that it is the wrong half of a key pair, or of another pair
# description: |
#   A setting for a certificate is given a `.key` file, or one for a private key a `.crt` or `.pub` file. The component
#   exits when it reads it. Service account tokens are signed with one key and checked with its public half, so a
#   signing key of another pair makes tokens that nobody accepts. kubevet sees only the names, so these are warnings.
# custom:
#   level: warning
#   components: [kube-apiserver, kube-controller-manager, kube-scheduler, kubelet, etcd]
#   triggers: [facts.files]
package rules.mistaken_key_file

import data.lib.cluster

for_private_key := `(private-key|signing-.*key|client-key|^--(peer-)?key)(-file)?$|etcd-keyfile|PrivateKeyFile$`

for_certificate := `(cert-?file|ca-?file|certificate|certificate-authority|CertFile|CAFile)$`

findings contains {"message": message, "blame": [["facts.files", i]]} if {
	some i, file in input.facts.files
	some [setting, path, wanted, found] in [
		[for_private_key, `\.(crt|pub|csr)$`, "a private key", "a certificate or a public key"],
		[for_certificate, `(\.key|-key\.pem|\.csr)$`, "a certificate", "a key or a request"],
	]
	regex.match(path, file.path)
	regex.match(setting, file.setting)
	problem := $"{trim_prefix(file.setting, "config.")} takes {wanted}, and {file.path} is named like {found}"
	message := $"{problem}: {input.component} exits if it is one. Name the other file of the pair."
}

findings contains mismatch("--service-account-signing-key-file", "--service-account-key-file", checking) if {
	checking := input.flags["service-account-key-file"]
}

findings contains mismatch("--service-account-private-key-file", checking.at, checking.value) if {
	input.written["--service-account-private-key-file"]
	checking := cluster.flag("kube-apiserver", "service-account-key-file")
}

mismatch(flag, checker, paths) := {"message": message, "blame": [flag, checker]} if {
	count(paths) > 0
	signing := input.flags[trim_prefix(flag, "--")]
	every path in paths {
		pair(path) != pair(signing)
	}
	problem := $"{flag} is {signing}, and the API server's --service-account-key-file is {concat(", ", paths)}"
	message := $"{problem}: tokens that one pair signs are refused by another. Name the two halves of one pair."
}

# The key pair that a usual name stands for.
pair(path) := pairs[regex.replace(path, `^.*/|([-_.](key|pub|public|private))?\.(pem|key|crt|pub)$`, "")]

pairs := {
	"ca": "authority", "front-proxy-ca": "proxy",
	"sa": "accounts", "service-account": "accounts", "service-accounts": "accounts", "serviceaccount": "accounts",
	"apiserver": "server", "kube-apiserver": "server", "kubernetes": "server", "server": "server",
}
