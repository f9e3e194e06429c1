title: The kubelet has no such authorization mode
description: |
  The kubelet has two modes, `Webhook` and `AlwaysAllow`. The API server's other modes, such as `Node` and
  `RBAC`, reach it through `Webhook`.
level: error
components: [kubelet]
triggers: [config.authorization.mode]
when: "!(input.config.authorization.mode in ['Webhook', 'AlwaysAllow'])"
message: >-
  {config.authorization.mode} cannot be "{{ input.config.authorization.mode }}": kubelet refuses to start.
  Use Webhook, which asks the API server, or AlwaysAllow.
blame: [config.authorization.mode]
