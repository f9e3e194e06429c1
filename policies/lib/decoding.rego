# METADATA
# description: How strictly a component reads each kind of document.
package lib.decoding

# The first minor on which an unknown or repeated field is fatal. Other kinds are always read leniently.
strict_since := {
	"KubeSchedulerConfiguration": 19,
	"AuthenticationConfiguration": 0,
	"AuthorizationConfiguration": 0,
	"PodSecurityConfiguration": 0,
	"AdmissionConfiguration": 32,
	"TracingConfiguration": 32,
	"EgressSelectorConfiguration": 32,
	"ResourceQuotaConfiguration": 32,
	"CredentialProviderConfig": 32,
	"EncryptionConfiguration": 33,
}

# A launcher that decodes the document first drops what it does not know, or refuses it.
strict(fact) if fact.strict

strict(fact) if {
	not fact.by
	input.minor >= strict_since[fact.kind]
}

strict(fact) if {
	input.component == "kube-scheduler"
	endswith(fact.kind, "Args")
	input.minor >= strict_since.KubeSchedulerConfiguration
}

# This kind was once read with no regard for its API version, and with any scalar taken for a string.
loose(fact) if {
	fact.kind == "EgressSelectorConfiguration"
	not strict(fact)
	object.get(fact, "expected", "string") == "string"

	# No text that a boolean or a number turns into is one of these fields' choices.
	not regex.match(`(^apiVersion|\.name|\.proxyProtocol)$`, object.get(fact, "path", ""))
}

# The kubelet once merged a drop-in whatever its API version.
loose(fact) if {
	fact.role == "dropIn"
	input.minor < 32
	not fact.expected
}

reader(fact) := "kubeadm" if {
	fact.role == "kubeadm"
} else := fact.by if {
	fact.by
} else := input.component

refused(fact) := $"{reader(fact)} refuses the file"

# The level and the outcome of a fault that stops a document from being decoded.
failure(fact) := ["warning", "later releases refuse the file"] if {
	loose(fact)
} else := ["error", refused(fact)]
