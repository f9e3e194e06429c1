apiVersion: apiserver.config.k8s.io/v1
kind: EncryptionConfiguration
resources:
  - resources: [secrets]
    providers:
      - aescbc:
          keys:
            - name: first
              secret: MDEyMzQ1Njc4OWFiY2RlZjAxMjM0NTY3ODlhYmNkZWY=
      - kms:
          apiVersion: v2
          name: vault
          endpoint: unix:///tmp/kms.sock
          timeout: 3s
      - identity: {}
