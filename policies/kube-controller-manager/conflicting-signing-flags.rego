# METADATA
# title: One signing key for all certificates beside keys for each signer
# description: |
#   `--cluster-signing-cert-file` and `--cluster-signing-key-file` serve every signer, and exclude the flags of a
#   single signer. kubeadm sets the first two; give them empty values in `extraArgs` to use the others.
# custom:
#   level: error
#   components: [kube-controller-manager]
#   since: 19
#   triggers: [--cluster-signing-kube*, --cluster-signing-legacy-*]
package rules.conflicting_signing_flags

import data.lib.startup

findings contains startup.refusal(
	[startup.presence(flag), startup.presence(general)],
	$"{flag} is set beside {general}",
	"Leave --cluster-signing-cert-file and --cluster-signing-key-file empty, or use only them.",
) if {
	general := [flag | some flag in ["--cluster-signing-cert-file", "--cluster-signing-key-file"]; startup.given(flag)][0]
	flag := min({flag |
		some flag, _ in input.written
		regex.match(`^--cluster-signing-(kube|legacy).*-file$`, flag)
		startup.given(flag)
	})
}
