# Errors that no run in the sandbox can confirm, as the fault shows only later. Each names a rule, and
# the trials by a regular expression.

- rule: invalid-leader-election
  trials: 'kube-scheduler-flags --leader-elect-|kube-scheduler-config \S+\.retryPeriod'
  reason: The scheduler sets up its election once it has listed the cluster's objects.
- rule: invalid-node-cidr-allocation
  trials: 'kube-controller-manager-flags --(cluster-cidr|node-cidr-mask-size|service-cluster-ip-range)'
  reason: Controllers are built once the manager leads.
- rule: unavailable-cidr-allocator
  trials: 'kube-controller-manager-flags --cidr-allocator-type'
  reason: Controllers are built once the manager leads.
- rule: unavailable-cloud-provider
  trials: 'kube-controller-manager-flags --cloud-provider'
  reason: Older managers set up the provider once they lead.
- rule: proxy-local-traffic
  trials: '^1\.2[0-4] kube-proxy-\w+ .*(detectLocalMode|--detect-local-mode)'
  reason: Older releases read the mode once they have asked for their node.
- rule: unknown-endpoint-reconciler
  trials: '^1\.2\d kube-apiserver-flags --endpoint-reconciler-type'
  reason: Older releases choose the reconciler once they have reached etcd.
- rule: kubeadm-image-repository
  trials: '^1\.2\d kubeadm-init \S+\.imageRepository'
  reason: Older releases leave the name to the container runtime, which pulls no such image.
- rule: node-taints
  trials: 'kubelet-\w+ .*(registerWithTaints|--register-with-taints)'
  reason: The API server refuses the node.
- rule: node-labels
  trials: '^1\.(1\d|2[0-4]) kubelet-\w+ --node-labels'
  reason: The API server refuses the node.
- rule: system-cgroup
  trials: 'kubelet-probes \{systemCgroups: /,'
  reason: The kubelet sets up its cgroups once the container runtime is ready.
- rule: kubeadm-extra-volume
  trials: 'kubeadm-init \S+\.extraVolumes'
  reason: The kubelet refuses the static pod that kubeadm writes.
- rule: kubeadm-etcd
  trials: 'kubeadm-init \S+\.etcd\.external'
  reason: The API server that kubeadm configures has no etcd.
- rule: kubeadm-node-registration
  trials: 'kubeadm-\w+ \S+\.criSocket bad value'
  reason: The preflight checks dial the socket, and need root.
- rule: kubeadm-node-registration
  trials: 'kubeadm-\w+ \S+\.taints\['
  reason: The API server refuses the node.
- rule: kubeadm-discovery
  trials: 'kubeadm-join \S+\.caCertHashes'
  reason: Discovery reads the hashes, after the preflight checks.
