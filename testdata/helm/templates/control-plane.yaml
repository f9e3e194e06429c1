apiVersion: controlplane.cluster.x-k8s.io/v1beta1
kind: KubeadmControlPlane
metadata:
  name: {{ .Release.Name }}
spec:
  version: {{ required "a version" .Values.version }}
  kubeadmConfigSpec:
    clusterConfiguration:
      apiServer:
        extraArgs:
          {{- toYaml .Values.args | nindent 10 }}
          {{- if .Values.audit }}
          audit-log-maxag: "30"
          {{- end }}
