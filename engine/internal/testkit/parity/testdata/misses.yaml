# Refusals for which kubevet has no error that names the setting. They count as missed in the figures, but
# do not fail a sample. Each names the trials by a regular expression.

- trials: 'etcd-config etcd\.yaml\.grpc-additional-server-options\[0\]'
  reason: The key is a field of etcd's Go API that no text can fill.
- trials: 'etcd-probes .*--force-new-cluster'
  reason: A member that is being recovered has its data, and does not read the list of members.
- trials: 'etcd-config-probes .*allowed-cn'
  reason: Only the file has allowed-cn for clients, and rules see the settings that have a flag.
- trials: '^3\.4 etcd-probes .*\[0::1\]'
  reason: Later releases take two spellings of an IPv6 address for one.
- trials: 'kubeadm-join JoinConfiguration\.kind (bad value|wrong type)'
  reason: No command in the tree names the file, so it may as well be another program's.
- trials: 'kubeconfig Config\.users\[0\]\.user\.as-user-extra\.'
  reason: The error names the map, and not the item that was changed.
- trials: '^1\.2\d egress .*apiVersion wrong type'
  reason: These releases take the file whatever text its apiVersion has, and kubevet does not look at the type.
- trials: '^1\.3[67] kube-controller-manager-flags --enable-leader-migration flipped'
  reason: The controller manager trips over its own informers, which a patch release may mend.
