title: kube-proxy's own address is no IP address
description: "`bindAddress` is a bare IP address. kube-proxy refuses a host name, a port or a range."
level: error
components: [kube-proxy]
triggers: [config.bindAddress]
when: input.config.bindAddress != '' && !kube.is_ip(input.config.bindAddress)
message: >-
  {config.bindAddress} is "{{ input.config.bindAddress }}": kube-proxy refuses to start. Give a bare IP address,
  like 0.0.0.0.
blame: [config.bindAddress]
