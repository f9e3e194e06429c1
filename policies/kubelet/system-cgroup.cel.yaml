title: The cgroup for system processes cannot be used
description: |
  With `systemCgroups` the kubelet moves the host's own processes out of the root cgroup. It then wants
  `cgroupRoot` to be written too, and the new place cannot be the root itself.
level: error
components: [kubelet]
triggers: [config.systemCgroups]
let:
  root: input.config.systemCgroups == '/'
when: root || input.config.systemCgroups != '' && input.config.cgroupRoot == ''
message: >-
  {config.systemCgroups} is {{ root ? 'the root cgroup' : 'set without cgroupRoot' }}: kubelet refuses to start.
  {{ root ? 'Name a cgroup below it, such as /system.slice.' : 'Set cgroupRoot, as a rule to /.' }}
blame: "{{ root ? ['config.systemCgroups'] : ['config.systemCgroups', 'config.cgroupRoot'] }}"
