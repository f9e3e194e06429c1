apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
kubernetesVersion: v1.34.1
etcd:
  local:
    extraArgs:
    - {name: enable-v2, value: "false"}
