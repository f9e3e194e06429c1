apiVersion: kubeadm.k8s.io/v1beta4
kind: InitConfiguration
bootstrapTokens:
  - token: abcdef.0123456789abcdef
    ttl: 24h
    usages: [signing, authentication]
    groups: [system:bootstrappers:nodes]
localAPIEndpoint:
  advertiseAddress: 192.0.2.1
nodeRegistration:
  criSocket: unix:///cwd/cri.sock
---
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
kubernetesVersion: v$VERSION.0
controlPlaneEndpoint: 127.0.0.1:6443
networking:
  podSubnet: 10.244.0.0/16
  serviceSubnet: 10.96.0.0/16
apiServer:
  extraVolumes:
    - name: audit
      hostPath: /var/log/audit
      mountPath: /var/log/audit
