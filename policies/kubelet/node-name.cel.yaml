title: No node can have this name
description: |
  A node's name is a DNS name: letters, digits, dashes and dots. The kubelet and kube-proxy put an override in lower
  case and check no further, so the API server refuses the node, and kube-proxy never finds it.
level: warning
components: [kubelet, kube-proxy]
triggers: [--hostname-override, config.hostnameOverride]
let:
  setting: "input.component == 'kubelet' ? '--hostname-override' : 'config.hostnameOverride'"
  name: "input.component == 'kubelet' ? input.flags['hostname-override'] : input.config.hostnameOverride"
when: name != '' && !kube.is_dns_subdomain(name.trim().lowerAscii())
message: >-
  {{ '{' + setting + '}' }} is "{{ name }}", which no node can be called, so {{ input.component }} will not have a node.
  Use only letters, digits, dashes and dots.
blame: ["{{ setting }}"]
