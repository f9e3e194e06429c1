title: Hidden metrics are asked for another release
description: |
  `showHiddenMetricsForVersion` can only name the minor before the component's own, so it has to change with every
  upgrade.
level: error
components: [kubelet, kube-proxy]
since: 18
triggers: [config.showHiddenMetricsForVersion]
let:
  named: input.config.showHiddenMetricsForVersion
  previous: "'1.' + string(input.minor - 1)"
when: "!(named in ['', previous])"
message: >-
  {config.showHiddenMetricsForVersion} is {{ named }}: {{ input.component }} {{ input.version }} refuses to start.
  Use {{ previous }}, or remove it.
blame: [config.showHiddenMetricsForVersion]
fix:
  safe: false
  edits:
    - {op: remove, setting: config.showHiddenMetricsForVersion}
