title: Priority and fairness has no requests to share out
description: |
  With priority and fairness on, `--max-requests-inflight` and `--max-mutating-requests-inflight` add up to the
  server's capacity. Zero then means none, and no longer "unlimited".
level: error
components: [kube-apiserver]
since: 22
triggers: [--max-requests-inflight]
when: >-
  input.flags['max-requests-inflight'] == 0 && input.flags['max-mutating-requests-inflight'] == 0
  && input.flags['enable-priority-and-fairness'] && (input.minor >= 29 || input.gates.APIPriorityAndFairness)
message: >-
  --max-requests-inflight and --max-mutating-requests-inflight are both 0: kube-apiserver refuses to start.
  Raise one, or set --enable-priority-and-fairness=false to have no limit.
blame: [--max-requests-inflight, --max-mutating-requests-inflight, --enable-priority-and-fairness]
