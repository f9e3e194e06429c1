apiVersion: v1
kind: Config
clusters:
  - name: main
    cluster:
      server: https://127.0.0.1:6443
      certificate-authority: /cwd/tls.crt
users:
  - name: component
    user:
      client-certificate: /cwd/tls.crt
      client-key: /cwd/tls.key
contexts:
  - name: default
    context:
      cluster: main
      user: component
current-context: default
