# METADATA
# title: An egress selection is malformed
# description: |
#   Each selection is named `cluster`, `controlplane` (once `master`) or `etcd`. `Direct` has no `transport`, `GRPC`
#   has a `uds`, and `HTTPConnect` has either `uds` or `tcp`. An `https` URL needs a client certificate in
#   `tlsConfig`, and an `http` one has no `tlsConfig`.
# custom:
#   level: error
#   components: [kube-apiserver]
#   since: 18
#   triggers: [documents.EgressSelectorConfiguration.egressSelections]
package rules.invalid_egress_selector

import data.lib.document
import data.lib.startup

root := "documents.EgressSelectorConfiguration.egressSelections"

selections := input.documents.EgressSelectorConfiguration.egressSelections

connections[[root, i, "connection"]] := selection.connection if some i, selection in selections

tcps[[at, "transport", "tcp"]] := connection.transport.tcp if {
	some at, connection in connections
	connection.proxyProtocol == "HTTPConnect"
}

names := ["cluster", "controlplane", "etcd"] if {
	input.minor >= 20
} else := ["cluster", "master", "etcd"]

findings contains document.required([root, i], selection, key, "An egress selection") if {
	some i, selection in selections
	some key in ["name", "connection"]
}

findings contains document.one_of([root, i], selection, "name", names) if {
	some i, selection in selections
	not lower(selection.name) in names

	# The old name is converted to controlplane.
	selection.name != "master"
}

findings contains finding if {
	input.minor >= 23
	some finding in document.repeated(root, selections, "name")
}

findings contains document.required(at, connection, "proxyProtocol", "The connection") if {
	some at, connection in connections
}

findings contains document.one_of(at, connection, "proxyProtocol", ["Direct", "GRPC", "HTTPConnect"]) if {
	some at, connection in connections
}

findings contains document.excludes(at, connection, "transport", "proxyProtocol") if {
	some at, connection in connections
	connection.proxyProtocol == "Direct"
}

findings contains startup.refusal(
	array.concat([[at, "proxyProtocol"]], [[at, "transport", kind] | some kind in kinds]),
	$"A connection by {connection.proxyProtocol} has no {startup.either(kinds)} transport",
	"Add one under transport.",
) if {
	some at, connection in connections
	kinds := {"GRPC": ["uds"], "HTTPConnect": ["uds", "tcp"]}[connection.proxyProtocol]
	every kind in kinds {
		not connection.transport[kind]
	}
}

findings contains document.excludes([at, "transport"], connection.transport, "tcp", "uds") if {
	some at, connection in connections
	connection.proxyProtocol == "HTTPConnect"
}

findings contains document.required([at, "transport", "uds"], connection.transport.uds, "udsName", "uds") if {
	some at, connection in connections
}

findings contains startup.refusal([[at, "url"]], "The url of tcp is not an http or https URL", "Add the scheme.") if {
	some at, tcp in tcps
	not regex.match(`^https?://`, object.get(tcp, "url", ""))
}

findings contains startup.refusal([[at, "url"], [at, "tlsConfig"]], "An http url has a tlsConfig", "Use https.") if {
	some at, tcp in tcps
	startswith(tcp.url, "http://")
	is_object(tcp.tlsConfig)
}

findings contains document.required([at, "tlsConfig"], tls, key, "The tlsConfig of an https url") if {
	some at, tcp in tcps
	startswith(tcp.url, "https://")
	tls := object.get(tcp, "tlsConfig", {})
	some key in ["clientCert", "clientKey"]
}
