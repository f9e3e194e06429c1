# METADATA
# title: The component has no kubeconfig
# description: |
#   kube-proxy, the controller manager and the scheduler need a kubeconfig, `--master` or a pod's service account,
#   which a static pod lacks. Beside `--config`, only `clientConnection.kubeconfig` counts, and not `--kubeconfig`.
#
#   A kubelet without `--kubeconfig` runs standalone. It then cannot use webhook authentication or authorization,
#   which are the defaults of its configuration file.
# custom:
#   level: error
#   components: [kubelet, kube-proxy, kube-controller-manager, kube-scheduler]
#   triggers: ["!--kubeconfig", --kubeconfig, --config]
package rules.missing_kubeconfig

import data.lib.startup

findings contains startup.refusal(blame, "There is neither a kubeconfig nor --master", "Set --kubeconfig.") if {
	input.component == "kube-controller-manager"
	input.flags.kubeconfig == ""
	unconnected
	blame := ["--kubeconfig", "--master"]
}

findings contains startup.refusal(blame, problem, remedy) if {
	input.config.clientConnection.kubeconfig == ""
	unconnected
	[first, problem, remedy] := lack
	blame := array.concat(first, ["config.clientConnection.kubeconfig", "--master"])
}

findings contains startup.refusal([setting, "--kubeconfig"], problem, remedy) if {
	input.component == "kubelet"
	input.flags.kubeconfig == ""
	some [setting, what, off] in webhooks
	problem := $"Webhook {what} needs the API server, and there is no --kubeconfig"
	remedy := $"Set --kubeconfig or, to run standalone, set \{{setting}} to {off}."
}

findings contains {"message": message, "level": "warning", "blame": [presence, "--kubeconfig"]} if {
	input.component == "kubelet"
	input.flags.kubeconfig == ""
	startup.given("--bootstrap-kubeconfig")
	presence := startup.presence("--bootstrap-kubeconfig")
	message := "Without --kubeconfig the kubelet runs standalone, and ignores --bootstrap-kubeconfig. Set both."
}

webhooks contains ["config.authentication.webhook.enabled", "authentication", false] if {
	input.config.authentication.webhook.enabled == true
}

webhooks contains ["config.authorization.mode", "authorization", "AlwaysAllow"] if {
	input.config.authorization.mode == "Webhook"
}

unconnected if {
	input.flags.master == ""
	not input.container.inCluster
	not input.env.KUBERNETES_SERVICE_HOST
	every flag in ["--write-config-to", "--cleanup", "--cleanup-iptables"] {
		not input.written[flag]
	}
}

lack := [[startup.presence("--kubeconfig")], problem, remedy] if {
	startup.given("--config")
	startup.given("--kubeconfig")
	problem := "--kubeconfig is ignored beside --config, whose file names none"
	remedy := "Set clientConnection.kubeconfig in that file."
} else := [[], "The --config file names no kubeconfig, and there is no --master", remedy] if {
	startup.given("--config")
	remedy := "Set clientConnection.kubeconfig in that file."
} else := [[], "There is neither a kubeconfig nor --master", "Set --kubeconfig."]
