# What a generated configuration holds in the sections that reach a component. A worker's has only the kubelet and the
# network. ? stands for a value that depends on the release or the cluster.
# Source: the output of `talosctl gen config` 1.12.6; siderolabs/talos, pkg/machinery/config/generate at 1.14.0-rc.1.
machine:
  kubelet: { image: "?", defaultRuntimeSeccompProfileEnabled: true, disableManifestsDirectory: true }
cluster:
  network: { dnsDomain: cluster.local, podSubnets: [10.244.0.0/16], serviceSubnets: [10.96.0.0/12] }
  apiServer:
    image: "?"
    certSANs: "?"
    disablePodSecurityPolicy: "?"
    auditPolicy: { apiVersion: audit.k8s.io/v1, kind: Policy, rules: [{ level: Metadata }] }
    admissionControl:
      - name: PodSecurity
        configuration:
          apiVersion: pod-security.admission.config.k8s.io/v1alpha1
          kind: PodSecurityConfiguration
          exemptions: { namespaces: [kube-system], runtimeClasses: [], usernames: [] }
          defaults:
            { enforce: baseline, enforce-version: latest, warn: restricted, warn-version: latest, audit: restricted, audit-version: latest }
  controllerManager: { image: "?" }
  scheduler: { image: "?" }
  proxy: { image: "?" }
  etcd: { ca: "?" }
