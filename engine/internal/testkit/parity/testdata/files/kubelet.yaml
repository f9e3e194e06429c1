apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
authentication:
  x509:
    clientCAFile: /cwd/tls.crt
tlsCertFile: /cwd/tls.crt
tlsPrivateKeyFile: /cwd/tls.key
clusterDNS: [10.96.0.10]
cgroupRoot: /
systemCgroups: /system
enforceNodeAllocatable: [pods, system-reserved]
systemReservedCgroup: /system
systemReserved:
  memory: 1Gi
kubeReserved:
  cpu: 500m
evictionHard:
  memory.available: 200Mi
evictionSoft:
  memory.available: 10%
evictionSoftGracePeriod:
  memory.available: 1m
evictionMinimumReclaim:
  memory.available: 10Mi
shutdownGracePeriod: 30s
shutdownGracePeriodCriticalPods: 10s
serverTLSBootstrap: true
serializeImagePulls: false
maxParallelImagePulls: 3
registerWithTaints:
  - key: example.com/dedicated
    value: batch
    effect: NoSchedule
reservedMemory:
  - numaNode: 0
    limits:
      memory: 1224Mi
