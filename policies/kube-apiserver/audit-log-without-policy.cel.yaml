title: An audit backend has no policy
description: |
  The audit policy says which requests to record. Without one the API server starts, and its audit log
  or webhook never receives an event.
level: warning
components: [kube-apiserver]
triggers: [--audit-log-path, --audit-webhook-config-file]
let:
  backend: "input.flags['audit-log-path'] != '' ? '--audit-log-path' : '--audit-webhook-config-file'"
when: input.flags[backend.substring(2)] != '' && input.flags['audit-policy-file'] == ''
message: >-
  {{ backend }} is set without --audit-policy-file, so kube-apiserver records no audit events.
  Set --audit-policy-file.
blame: ["{{ backend }}", --audit-policy-file]
