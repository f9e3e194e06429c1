title: The kubelet is to watch a lock that it does not have
description: "`--exit-on-lock-contention` makes the kubelet give way to another that opens its `--lock-file`."
level: error
components: [kubelet]
triggers: [--exit-on-lock-contention]
when: input.flags['exit-on-lock-contention'] && input.flags['lock-file'] == ''
message: >-
  --exit-on-lock-contention is set without --lock-file: kubelet refuses to start. Name a lock file.
blame: [--exit-on-lock-contention, --lock-file]
