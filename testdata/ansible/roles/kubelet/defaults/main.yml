kube_version: 1.34.1
network_plugin: cni
kubelet_labels:
  - example.com/pool=general
kubelet_flags:
  hostname-overide: "{{ inventory_hostname }}"
