title: kube-proxy's pod range is not of the family of its address
description: The family of `bindAddress` is the one that kube-proxy serves first, and it needs the pod range of that family.
level: warning
components: [kube-proxy]
triggers: [config.bindAddress]
let:
  address: kube.ip(input.config.bindAddress)
when: "!address.unspecified && kube.cidr(input.config.clusterCIDR).family != address.family"
message: >-
  {config.clusterCIDR} has no IPv{{ address.family }} range, though that is the family of bindAddress, so kube-proxy
  cannot tell which traffic comes from pods. Add the pods' range.
blame: [config.clusterCIDR, config.bindAddress]
