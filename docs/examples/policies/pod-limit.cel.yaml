title: A node may run more pods than it has addresses for
description: |
  Each of our nodes gets a /24 for its pods. We keep `maxPods` at 200 or less, so that a new pod seldom gets the
  address of one that has just gone.
level: error
components: [kubelet]
triggers: [config.maxPods]
let:
  limit: 200
when: input.config.maxPods > limit
message: "{config.maxPods} is {{ input.config.maxPods }}. Lower it to {{ limit }}."
blame: [config.maxPods]
fix:
  safe: false
  edits:
    - {op: set, setting: config.maxPods, value: "{{ limit }}"}
