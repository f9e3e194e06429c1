apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
tlsCertFile: /cwd/tls.crt
tlsPrivateKeyFile: /cwd/tls.key
