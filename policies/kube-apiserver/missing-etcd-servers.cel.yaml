title: The API server has no etcd
description: |
  The API server keeps all its objects in etcd, and `--etcd-servers` has no default.
level: error
components: [kube-apiserver]
triggers: ["!--etcd-servers", --etcd-servers]
when: input.flags['etcd-servers'] == []
message: "--etcd-servers is not set: kube-apiserver refuses to start. List the client URLs of etcd."
blame: [--etcd-servers]
