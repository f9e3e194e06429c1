apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
rules:
  - level: Metadata
    resources:
      - group: apps
        resources: [deployments]
        resourceNames: [web]
  - level: None
    nonResourceURLs: [/healthz*]
