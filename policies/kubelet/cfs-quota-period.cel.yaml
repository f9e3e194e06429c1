title: The CPU quota period is out of range
description: |
  With the gate `CustomCPUCFSQuotaPeriod` on, the kubelet takes a period of at most a second, and of at least
  a millisecond (a microsecond before 1.26).
level: error
components: [kubelet]
triggers: [config.cpuCFSQuotaPeriod]
let:
  period: kube.duration(input.config.cpuCFSQuotaPeriod)
  shortest: "input.minor >= 26 ? '1ms' : '1us'"
when: input.gates.?CustomCPUCFSQuotaPeriod.orValue(true) && (period < kube.duration(shortest) || period > 1.0)
message: >-
  {config.cpuCFSQuotaPeriod} is {{ input.config.cpuCFSQuotaPeriod }}: kubelet refuses to start.
  Make it at least {{ shortest }} and at most 1s.
blame: [config.cpuCFSQuotaPeriod]
