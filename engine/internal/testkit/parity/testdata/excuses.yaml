# Errors that no run in the sandbox can confirm, as the fault shows only later. Each names a rule, and
# the trials by a regular expression.

- rule: system-cgroup
  trials: 'kubelet-probes \{systemCgroups: /,'
  reason: The kubelet sets up its cgroups once the container runtime is ready, and needs root for it.
- rule: kubeadm-image-repository
  trials: '^1\.2\d kubeadm-init .*\.imageRepository'
  reason: Older releases leave the name to the container runtime, which pulls no such image.
- rule: kubeadm-etcd
  trials: 'kubeadm-init .*\.etcd\.external'
  reason: kubeadm writes an empty --etcd-servers, which the API server refuses in a trial of its own.
- rule: kubeadm-node-registration
  trials: 'kubeadm-\w+ .*\.criSocket bad value'
  reason: The preflight checks dial the socket, and need root.
- rule: kubeadm-node-registration
  trials: 'kubeadm-join .*\.taints\['
  reason: A join sets the taints after its preflight checks. The API server refuses the same ones from kubeadm init.
- rule: kubeadm-discovery
  trials: 'kubeadm-join .*\.caCertHashes'
  reason: Discovery reads the hashes, after the preflight checks.
- rule: kubeadm-node-registration
  trials: '^1\.3[5-9] kubeadm-init .*\.taints\['
  reason: kubeadm dials the advertised address, which the sandbox lacks. The API server refuses the same taints from 1.34's kubeadm.
