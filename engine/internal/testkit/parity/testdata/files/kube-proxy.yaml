apiVersion: kubeproxy.config.k8s.io/v1alpha1
kind: KubeProxyConfiguration
clientConnection:
  kubeconfig: /etc/kubernetes/kubeconfig.yaml
mode: ipvs
clusterCIDR: 10.244.0.0/16
nodePortAddresses: [192.0.2.0/24]
ipvs:
  minSyncPeriod: 5s
  excludeCIDRs: [198.51.100.0/24]
