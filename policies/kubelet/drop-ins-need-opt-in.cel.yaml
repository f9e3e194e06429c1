title: The kubelet's drop-in folder needs an environment variable
description: |
  While `--config-dir` is alpha, the kubelet takes it only if `KUBELET_CONFIG_DROPIN_DIR_ALPHA` is set, to any value.
level: error
components: [kubelet]
since: 28
until: 29
triggers: [--config-dir]
when: input.flags['config-dir'] != '' && !has(input.env.KUBELET_CONFIG_DROPIN_DIR_ALPHA)
message: >-
  --config-dir is set, and KUBELET_CONFIG_DROPIN_DIR_ALPHA is not: kubelet refuses to start.
  Set that variable in the kubelet's environment.
blame: [--config-dir, env.KUBELET_CONFIG_DROPIN_DIR_ALPHA]
