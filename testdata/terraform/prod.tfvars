kubernetes_version = "1.34.1"
kubelet_flags      = ["--container-runtime=remote"]
