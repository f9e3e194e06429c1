apiVersion: kubelet.config.k8s.io/v1
kind: CredentialProviderConfig
providers:
  - name: "true"
    apiVersion: credentialprovider.kubelet.k8s.io/v1
    matchImages: ["*.example.com"]
    defaultCacheDuration: 12h
    tokenAttributes:
      serviceAccountTokenAudience: registry
      cacheType: Token
      requireServiceAccount: true
      requiredServiceAccountAnnotationKeys: [example.com/role]
