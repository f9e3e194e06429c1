# METADATA
# title: Rotation of kubelets' serving certificates is off
# description: |
#   The gate `RotateKubeletServerCertificate` lets kubelets renew their serving certificates before they expire. It
#   is on by default.
# custom:
#   level: warning
#   components: [kube-controller-manager]
#   triggers: [gates.RotateKubeletServerCertificate, gates.AllBeta]
#   profile: cis
#   tags: [security, cis, cis-1.3.6]
#   security-severity: 4.3
package rules.cis_kubelet_server_rotation

import data.lib.cis

gate := "RotateKubeletServerCertificate"

findings contains cis.settable("1.3.6", setting, gate, true, problem) if {
	input.gates[gate] == false
	setting := $"gates.{gate}"
	problem := $"{gate} is off, so kubelets' serving certificates may run out"
}
