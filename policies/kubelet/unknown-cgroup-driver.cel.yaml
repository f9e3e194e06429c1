title: The kubelet has no such cgroup driver
description: |
  The drivers are `systemd` and `cgroupfs`. The kubelet takes any other word for `cgroupfs`, and pods then fail
  or restart if the container runtime uses systemd.
level: warning
components: [kubelet]
triggers: [config.cgroupDriver]
let:
  driver: input.config.cgroupDriver
when: "!(driver in ['', 'systemd', 'cgroupfs'])"
message: >-
  {config.cgroupDriver} is "{{ driver }}", which kubelet takes for cgroupfs. Write systemd or cgroupfs, whichever the
  container runtime uses.
blame: [config.cgroupDriver]
