title: The kubelet no longer has a run-once mode
description: From 1.32 the kubelet still knows `runOnce` and `--runonce`, and refuses to start if either is true.
level: error
components: [kubelet]
since: 32
triggers: [config.runOnce]
when: input.config.runOnce
message: "{config.runOnce} is true, and that mode went in 1.32: kubelet refuses to start. Remove it."
blame: [config.runOnce]
fix:
  safe: false
  edits:
    - {op: remove, setting: config.runOnce}
