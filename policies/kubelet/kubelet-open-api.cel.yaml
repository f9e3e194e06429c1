title: Anyone may use the kubelet's API
description: |
  A kubelet that lets anonymous requests in and allows every request lets whoever reaches its port run
  commands in the node's containers. These are the defaults of a kubelet without `--config`.
level: warning
components: [kubelet]
triggers: ["!--config", config.authentication.anonymous.enabled]
tags: [security]
security-severity: 9.1
let:
  settled: >-
    input.closed ||
    'config.authentication.anonymous.enabled' in input.written && 'config.authorization.mode' in input.written
  served: input.config.?enableServer.orValue(true) && !kube.ip(input.config.address).loopback
when: input.config.authentication.anonymous.enabled && input.config.authorization.mode == 'AlwaysAllow' && settled && served
message: >-
  kubelet accepts anonymous requests and its authorization mode is AlwaysAllow, so anyone who reaches its port can
  run commands in its containers. Set {config.authentication.anonymous.enabled} to false and
  {config.authorization.mode} to Webhook.
blame: [config.authentication.anonymous.enabled, config.authorization.mode]
