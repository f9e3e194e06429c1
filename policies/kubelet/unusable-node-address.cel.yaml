title: A node cannot have this address
description: |
  In `--node-ip` the kubelet passes over whatever is no address, such as a host name or a range, and picks one itself.
  It cannot report a loopback, multicast or link-local address. Before 1.20 the flag takes no list.
level: warning
components: [kubelet]
triggers: [--node-ip]
let:
  value: input.flags['node-ip']
  items: "input.minor < 20 ? [value] : value.split(',').map(item, item.trim())"
  bad: items.filter(item, !kube.is_ip(item) || [kube.ip(item)].exists(ip, ip.loopback || ip.multicast || ip.linkLocal))
  fault: >-
    !kube.is_ip(bad[0]) ? 'no IP address, so kubelet ignores it' :
    (kube.ip(bad[0]).loopback ? 'a loopback' : 'a multicast or link-local') + ' address that a node cannot report'
when: value != '' && size(bad) > 0
message: --node-ip holds "{{ bad[0] }}", which is {{ fault }}. Give the node's own bare address.
blame: [--node-ip]
