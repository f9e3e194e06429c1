apiVersion: kubeadm.k8s.io/v1beta4
kind: JoinConfiguration
discovery:
  bootstrapToken:
    apiServerEndpoint: 127.0.0.1:6443
    token: abcdef.0123456789abcdef
    caCertHashes: [sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef]
controlPlane:
  localAPIEndpoint:
    advertiseAddress: 192.0.2.1
nodeRegistration:
  criSocket: unix:///cwd/cri.sock
