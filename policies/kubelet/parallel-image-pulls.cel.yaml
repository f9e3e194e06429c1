title: Image pulls are both parallel and serial
description: The kubelet refuses a `maxParallelImagePulls` above 1 while `serializeImagePulls` is true.
level: error
components: [kubelet]
since: 27
triggers: [config.maxParallelImagePulls]
when: input.config.maxParallelImagePulls > 1 && input.config.serializeImagePulls
message: >-
  {config.maxParallelImagePulls} is {{ input.config.maxParallelImagePulls }} while {config.serializeImagePulls} is true:
  kubelet refuses to start. Set {config.serializeImagePulls} to false.
blame: [config.maxParallelImagePulls, config.serializeImagePulls]
fix:
  safe: false
  edits:
    - {op: set, setting: config.serializeImagePulls, value: false}
