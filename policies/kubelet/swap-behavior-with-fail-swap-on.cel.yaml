title: Pods may use swap, and the kubelet refuses a node that has it
description: |
  `failSwapOn` is true by default, and stops the kubelet on a node with swap. A `swapBehavior` that lets pods
  swap therefore either does nothing or never runs.
level: warning
components: [kubelet]
since: 22
triggers: [config.memorySwap.swapBehavior]
when: input.config.memorySwap.swapBehavior in ['LimitedSwap', 'UnlimitedSwap'] && input.config.failSwapOn
message: >-
  {config.memorySwap.swapBehavior} lets pods swap while {config.failSwapOn} is true, so kubelet refuses to start on
  any node that has swap. Set {config.failSwapOn} to false.
blame: [config.memorySwap.swapBehavior, config.failSwapOn]
fix:
  safe: false
  edits:
    - {op: set, setting: config.failSwapOn, value: false}
