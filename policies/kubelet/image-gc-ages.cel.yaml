title: Images must be collected before they may be
description: |
  `imageMaximumGCAge` is when an unused image is always deleted, and `imageMinimumGCAge` (2 minutes by default)
  is when it first may be. The kubelet refuses to start unless the maximum is the longer, or is zero for none.
level: error
components: [kubelet]
since: 29
triggers: [config.imageMaximumGCAge]
let:
  longest: kube.duration(input.config.imageMaximumGCAge)
when: longest > 0.0 && longest <= kube.duration(input.config.imageMinimumGCAge)
message: >-
  {config.imageMaximumGCAge} ({{ input.config.imageMaximumGCAge }}) is not longer than {config.imageMinimumGCAge}
  ({{ input.config.imageMinimumGCAge }}): kubelet refuses to start. Lengthen the first or shorten the second.
blame: [config.imageMaximumGCAge, config.imageMinimumGCAge]
