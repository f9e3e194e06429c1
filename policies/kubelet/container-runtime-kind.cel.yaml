title: The kubelet has no such kind of container runtime
description: |
  `--container-runtime` is `remote` for every CRI runtime, containerd and CRI-O included. Its other value, `docker`,
  went in 1.24, and the flag itself in 1.27.
level: error
components: [kubelet]
until: 26
triggers: [--container-runtime]
let:
  kind: input.flags['container-runtime']
when: kind != 'remote' && (kind != 'docker' || input.minor >= 24)
message: >-
  --container-runtime cannot be "{{ kind }}" on {{ input.version }}: kubelet refuses to start. Set it to remote, and
  --container-runtime-endpoint to the runtime's socket.
blame: [--container-runtime]
fix:
  safe: false
  edits:
    - {op: set, setting: --container-runtime, value: remote}
