# METADATA
# description: etcd's URLs, listeners and members. Its settings go by the names of their flags, however they are given.
package lib.etcd

minor := input.release.minor

variable(flag) := concat("", ["ETCD_", upper(replace(trim_prefix(flag, "--"), "-", "_"))])

# etcd checks less in its configuration file than in flags and variables.
from_file if input.flags["config-file"] != ""

# A proxy for the version 2 API is no member, and has no data.
proxy if input.flags.proxy in {"on", "readonly"}

# The parts of a URL for TCP. Its host is canonical, and `kind` is any, loopback, address or name.
endpoint(text) := object.union(_host(url.hostname), {"text": trimmed, "scheme": url.scheme, "port": port}) if {
	trimmed := trim_space(text)
	url := kube.url(trimmed)
	url.scheme in {"http", "https"}
	url.hostname != ""
	port := kube.host_port(url.host).number
}

_host("localhost") := {"host": "127.0.0.1", "kind": "loopback"}

_host(name) := {"host": lower(name), "kind": "name"} if {
	name != "localhost"
	kube.is_ip(name) == false
}

_host(name) := {"host": ip.address, "kind": _kind(ip)} if ip := kube.ip(name)

_kind(ip) := "any" if {
	ip.unspecified
} else := "loopback" if {
	ip.loopback
} else := "address"

# The endpoints in a flag's list, each with its flag and its index.
endpoints(flag, urls) := [object.union(endpoint(url), {"flag": flag, "index": i}) | some i, url in urls]

own(flag) := endpoints(flag, input.flags[trim_prefix(flag, "--")])

at(url) := [url.flag, url.index]

# A host that means the machine of whoever uses it.
relative(url) if url.kind in {"any", "loopback"}

# Whether a listener gets the connections to the host of a URL on its machine.
covers(listener, _) if listener.kind == "any"

covers(listener, url) if listener.host == url.host

covers(listener, url) if {
	url.kind == "any"
	listener.kind == "loopback"
}

# Whether a list has a URL that takes TLS.
secure(urls) if {
	some url in urls
	regex.match(`^\s*(?i:https|unixs):`, url)
}

# What etcd's parser of URLs objects to, and the remedy.
url_fault(text) := ["is empty", "Remove the stray comma."] if {
	trim_space(text) == ""
} else := ["has quotes, which no shell takes off", "Remove them."] if {
	regex.match(`^\s*["']|:\d+["']\s*$`, text)
} else := ["is several URLs", "Put commas between them."] if {
	regex.match(`:\d+[\s;]+\S*://`, text)
} else := ["does not start with http://, https://, unix:// or unixs://", "Add the scheme."] if {
	regex.match(`^\s*(?i:https?|unixs?):`, text) == false
} else := ["has an IPv6 address without brackets", "Write it like https://[fd00::1]:2379."] if {
	regex.match(`(?i)^\s*https?://([0-9a-f]*:){3}`, text)
} else := ["is not a URL", "Write it like https://10.0.0.1:2379."] if {
	kube.is_url(trim_space(text)) == false
} else := _form_fault(kube.url(trim_space(text))) if {
	not _any_socket(text)
}

_any_socket(text) if {
	minor >= 5
	regex.match(`^\s*(?i:unix)`, text)
}

_form_fault(url) := ["is not of the form SCHEME://HOST:PORT", "Give a host and a port."] if {
	kube.is_host_port(url.host) == false
} else := [$"has the path {url.path}", "End it with the port."] if {
	url.path != ""
}

# The items of a list of members, each with a `name` and a `url`. etcd skips an empty one, and does not trim a name.
members(text) := [{"name": split(item, "=")[0], "url": trim_space(regex.replace(item, `^[^=]*=?`, ""))} |
	some item in split(text, ",")
	item != ""
]

listed := members(input.flags["initial-cluster"])

# The members besides this one, if it is among them.
others := [member | some member in listed; member.name != input.flags.name] if {
	some member in listed
	member.name == input.flags.name
}

# Whether another member is on another machine.
spread if {
	some member in others
	endpoint(member.url).kind in {"address", "name"}
}

# The flag that makes etcd demand a certificate of its clients, from the values of the two that can.
demand(authenticates, authority) := "--client-cert-auth" if {
	authenticates == true
} else := "--trusted-ca-file" if {
	authority != ""
}
