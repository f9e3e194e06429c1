title: kube-proxy does not know this IPVS scheduler
description: Until 1.26 kube-proxy takes only the schedulers on its own list. Later it asks the kernel.
level: error
components: [kube-proxy]
until: 26
triggers: [config.ipvs.scheduler]
let:
  known: "['rr', 'wrr', 'lc', 'wlc', 'lblc', 'lblcr', 'sh', 'dh', 'sed', 'nq']"
when: input.config.mode == 'ipvs' && !(input.config.ipvs.scheduler in known + [''])
message: >-
  {config.ipvs.scheduler} cannot be "{{ input.config.ipvs.scheduler }}" on {{ input.version }}: kube-proxy refuses to
  start. Use one of: {{ known }}.
blame: [config.ipvs.scheduler, config.mode]
