title: An audit policy has no backend
description: |
  The audit policy says which requests to record, and a log or a webhook receives them. With neither, the API
  server starts and records nothing.
level: warning
components: [kube-apiserver]
triggers: [--audit-policy-file]
when: >-
  input.flags['audit-log-path'] == '' && input.flags['audit-webhook-config-file'] == ''
  && input.flags[?'audit-policy-file'] != optional.of('') && input.flags[?'audit-dynamic-configuration'] != optional.of(true)
message: >-
  --audit-policy-file is set without a backend, so kube-apiserver records no audit events.
  Set --audit-log-path or --audit-webhook-config-file.
blame: [[written, --audit-policy-file], --audit-log-path, --audit-webhook-config-file]
