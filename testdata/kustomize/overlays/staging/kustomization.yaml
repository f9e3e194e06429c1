resources: [../../base]
patches:
- path: profiling.yaml
