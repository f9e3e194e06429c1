title: The image garbage collection thresholds are out of order
description: |
  The kubelet starts to delete images when the disk is fuller than the high threshold, and stops at the low one.
  It refuses to start unless the low one is the lower. They default to 85 and 80, so lowering only the high one
  can be enough to break this.
level: error
components: [kubelet]
triggers: [config.imageGC*]
let:
  low: input.config.imageGCLowThresholdPercent
  high: input.config.imageGCHighThresholdPercent
when: low >= high
message: >-
  {config.imageGCLowThresholdPercent} ({{ low }}) is not below {config.imageGCHighThresholdPercent} ({{ high }}):
  kubelet refuses to start. Lower the first or raise the second.
blame: [config.imageGCLowThresholdPercent, config.imageGCHighThresholdPercent]
