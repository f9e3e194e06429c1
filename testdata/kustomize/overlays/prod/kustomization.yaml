resources: [../../base]
patches:
- target: {kind: KubeadmControlPlane}
  patch: |-
    - op: replace
      path: /spec/version
      value: v1.34.1
