title: A cluster DNS server is no IP address
description: |
  Each item of `clusterDNS` is one bare address. The kubelet passes over anything else, and pods that are left
  without a server get the node's resolver, which knows no services.
level: warning
components: [kubelet]
triggers: [config.clusterDNS]
let:
  bad: input.config.clusterDNS.transformList(i, item, item != null && !kube.is_ip(item), i)
when: size(bad) > 0
message: >-
  {config.clusterDNS} holds "{{ input.config.clusterDNS[bad[0]] }}", which is no IP address, so kubelet does not give
  it to pods. List each server as a bare address.
blame: [[config.clusterDNS, "{{ bad[0] }}"]]
