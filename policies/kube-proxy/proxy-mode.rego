# METADATA
# title: kube-proxy has no such mode
# description: |
#   On Linux the modes are `iptables`, `ipvs`, `userspace` until 1.25, and `nftables` from 1.29, which needs the gate
#   `NFTablesProxyMode` to be switched on until 1.30. `kernelspace` is for Windows. Case counts.
# custom:
#   level: error
#   components: [kube-proxy]
#   triggers: [config.mode]
package rules.proxy_mode

import data.lib.choices

findings contains finding if {
	not maybe_windows
	some finding in choices.findings({"mode": modes})
}

findings contains finding if {
	input.config.mode == "nftables"
	input.gates.NFTablesProxyMode == false
	fault := $"\{config.mode} is nftables while the gate NFTablesProxyMode is off on {input.version}"
	finding := {
		"message": $"{fault}, so kube-proxy refuses to start. Switch the gate on, or use iptables.",
		"blame": ["config.mode", "gates.NFTablesProxyMode"],
	}
}

modes contains mode if some mode in ["", "iptables", "ipvs"]

modes contains "userspace" if input.minor < 26

modes contains "nftables" if input.minor >= 29

maybe_windows if {
	input.config.mode == "kernelspace"
	not input.launcher in {"systemd", "kubeadm"}
}
