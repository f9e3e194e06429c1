title: The number of user IDs for a pod is refused
description: The kubelet hands out IDs in blocks of 65536, from the 32-bit range.
level: error
components: [kubelet]
since: 33
triggers: [config.userNamespaces.idsPerPod]
let:
  ids: input.config.userNamespaces.idsPerPod
when: ids < 65536 || ids % 65536 != 0 || ids > 4294967295
message: >-
  {config.userNamespaces.idsPerPod} is {{ ids }}: kubelet refuses to start. Make it a positive multiple of 65536,
  below 2^32.
blame: [config.userNamespaces.idsPerPod]
