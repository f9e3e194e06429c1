# METADATA
# description: Settings that several components of one cluster must agree on.
package lib.cluster

# The well-formed ranges in a list of them, with commas between.
ranges(text) := {kube.cidr(trim_space(item)).network | some item in split(text, ",")}

family(range) := kube.cidr(range).family

# Whether two lists have different ranges of one IP family.
differ(ours, theirs) if {
	some one in ranges(ours)
	some other in ranges(theirs)
	family(one) == family(other)
	one != other
}

api_server_services := "peers.kube-apiserver.flags.service-cluster-ip-range"

services := input.peers["kube-apiserver"].flags["service-cluster-ip-range"]
