# METADATA
# title: The API server cannot dial one of its etcd servers
# description: |
#   An item of `--etcd-servers` is a client URL with its port, and commas separate the items. The scheme of the first
#   holds for all. The API server exits if it can reach none of them.
# custom:
#   level: error
#   components: [kube-apiserver]
#   triggers: [--etcd-servers]
package rules.invalid_etcd_servers

import data.lib.etcd

servers := input.flags["etcd-servers"]

faults[i] := fault(server) if some i, server in servers

fault(server) := ["is several URLs", "Put commas between them."] if {
	regex.match(`:\d+[\s;]+\S*://`, server)
} else := ["starts with a member's name", "Give only the URL, with the port for clients."] if {
	regex.match(`^[\w.-]+=https?://`, server)
} else := ["starts with a space", "Put only commas between the URLs."] if {
	regex.match(`^\s+http`, server)
} else := ["has no port", "Add etcd's port for clients, usually 2379."] if {
	regex.match(`^https?://([\w.-]+|\[[^\]]*\])/?$`, server)
}

findings contains {"level": level, "blame": [["--etcd-servers", i]], "message": message} if {
	some i, [problem, remedy] in faults
	message := $"\"{servers[i]}\" in --etcd-servers {problem}: {outcome}. {remedy}"
}

findings contains {"level": "warning", "blame": [etcd.at(other)], "message": message} if {
	first := etcd.endpoint(servers[0])
	other := [url | some url in etcd.own("--etcd-servers"); url.scheme != first.scheme][0]
	problem := $"--etcd-servers has {other.text} after {first.text}"
	message := $"{problem}, and kube-apiserver uses the first one's scheme for all. Give all the same."
}

level := "error" if {
	count(faults) == count(servers)
} else := "warning"

outcome := {"error": "kube-apiserver reaches no etcd, and exits", "warning": "kube-apiserver cannot use it"}[level]
