title: The kubelet's two APIs have the same port
description: The kubelet serves `port` and `readOnlyPort` on one address, and exits when the second cannot listen.
level: error
components: [kubelet]
triggers: [config.port, config.readOnlyPort]
when: input.config.port > 0 && input.config.port == input.config.readOnlyPort && input.config.?enableServer.orValue(true)
message: >-
  {config.readOnlyPort} and {config.port} are both {{ input.config.port }}: kubelet cannot listen twice, and exits.
  Change one, or set {config.readOnlyPort} to 0.
blame: [config.readOnlyPort, config.port]
