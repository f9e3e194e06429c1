title: The kubelet's address is no IP address
description: The kubelet's `address` is a bare IP address. With a name, a port or a range it cannot listen, and exits.
level: error
components: [kubelet]
triggers: [config.address]
when: input.config.address != '' && !kube.is_ip(input.config.address) && input.config.?enableServer.orValue(true)
message: >-
  {config.address} is "{{ input.config.address }}", so kubelet cannot listen and exits. Give a bare IP address,
  such as 0.0.0.0.
blame: [config.address]
