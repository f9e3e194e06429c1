variable "kubernetes_version" {}

variable "kubelet_flags" {
  type    = list(string)
  default = []
}

resource "hcloud_server" "worker" {
  name      = "worker"
  user_data = templatefile("${path.module}/worker.sh.tftpl", { flags = var.kubelet_flags })
}
