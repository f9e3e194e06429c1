title: The kubelet is not told where the container runtime is
description: |
  From 1.24, when Docker support went, to 1.26, `--container-runtime-endpoint` has no default. From 1.27 it
  defaults to containerd's socket, and only an empty flag leaves the kubelet without one.
level: error
components: [kubelet]
since: 24
triggers: ["!--container-runtime-endpoint", --container-runtime-endpoint]
let:
  flagged: "'--container-runtime-endpoint' in input.written"
when: (flagged || input.closed && input.minor < 27) && input.flags['container-runtime-endpoint'] == ''
message: >-
  --container-runtime-endpoint is {{ flagged ? 'empty' : 'not set' }}: kubelet {{ input.version }} refuses to start.
  Give the runtime's socket, such as unix:///run/containerd/containerd.sock.
blame: [--container-runtime-endpoint]
