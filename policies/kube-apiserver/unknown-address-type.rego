# METADATA
# title: Nodes have no address of this type
# description: |
#   The API server does not check the words of `--kubelet-preferred-address-types`. One that is misspelt matches no
#   address, and with no match `kubectl logs` and `kubectl exec` fail.
# custom:
#   level: warning
#   components: [kube-apiserver]
#   triggers: [--kubelet-preferred-address-types]
package rules.unknown_address_type

import data.lib.startup

types := ["InternalIP", "ExternalIP", "Hostname", "InternalDNS", "ExternalDNS"]

findings contains {"message": message, "blame": [["--kubelet-preferred-address-types", i]]} if {
	some i, type in input.flags["kubelet-preferred-address-types"]
	is_string(type)
	not type in types
	problem := $"No node has an address of the type \"{type}\", so --kubelet-preferred-address-types passes over it"
	message := $"{problem}. Use {startup.either(types)}.{kube.did_you_mean(type, types)}"
}
