# METADATA
# description: Access to kubeadm's documents, and words for what it refuses.
package lib.kubeadm

# Each field that is written at one of the paths, each of the form KIND.key.key. `at` is its setting.
fields(paths) := {{"at": $"documents.{path}", "name": _name(path, keys), "value": value} |
	some path in paths
	keys := split(path, ".")
	value := object.get(input.documents, keys, null)
	not value in {null, ""}
}

# A field that a command line gives goes by the name of its flag.
_name(path, _) := input.written[$"documents.{path}"] if input.command

_name(_, keys) := concat(".", array.slice(keys, 1, count(keys))) if not input.command

# The same for each item of the lists at the paths.
items(paths) := {{"at": [list.at, i], "name": list.name, "value": value} |
	some list in fields(paths)
	some i, value in list.value
	value != null
}

nodes(key) := [$"InitConfiguration.nodeRegistration.{key}", $"JoinConfiguration.nodeRegistration.{key}"]

refusal(blame, problem, remedy) := {"blame": blame, "message": $"{problem}: kubeadm refuses {_subject}. {remedy}"}

_subject := "the command" if {
	input.command
} else := "the file"

invalid(field, remedy) := refusal([field.at], $"{field.name} cannot be {json.marshal(field.value)}", remedy)

# For a token or a key, which no message may hold.
malformed(field, remedy) := refusal([field.at], $"{field.name} is malformed", remedy)

is_token(text) if regex.match(`^[a-z0-9]{6}\.[a-z0-9]{16}$`, text)

token_form := "A token is 6 and 16 lower-case letters or digits, joined by a dot; `kubeadm token generate` makes one."

is_host(text) if kube.is_ip(text)

is_host(text) if kube.is_dns_subdomain(text)
