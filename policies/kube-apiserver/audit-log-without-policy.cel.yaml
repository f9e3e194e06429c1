title: An audit backend has no policy
description: |
  The audit policy says which requests to record. Without one the API server starts, and its audit log
  or webhook never receives an event.
level: warning
components: [kube-apiserver]
triggers: [--audit-log-path, --audit-webhook-config-file]
let:
  backends: "['audit-log-path', 'audit-webhook-config-file'].filter(f, '--' + f in input.written && input.flags[?f] != optional.of(''))"
when: input.flags['audit-policy-file'] == '' && backends != []
message: >-
  --{{ backends[0] }} is set without --audit-policy-file, so kube-apiserver records no audit events.
  Set --audit-policy-file.
blame: [[written, "--{{ backends[0] }}"], --audit-policy-file]
