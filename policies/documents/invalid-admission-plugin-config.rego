# METADATA
# title: An admission plugin's configuration is malformed
# description: |
#   The `configuration` of most plugins is a document with its own `apiVersion` and `kind`. `EventRateLimit` needs
#   limits with a `type`, a `qps` and a `burst`. `ImagePolicyWebhook` needs `imagePolicy` with a `kubeConfigFile`,
#   and caches for up to 30 minutes. The admission webhooks name their kubeconfig by its absolute path.
# custom:
#   level: error
#   components: [kube-apiserver]
#   triggers: [
#     documents.AdmissionConfiguration.plugins, documents.Configuration, documents.ResourceQuotaConfiguration,
#     documents.WebhookAdmission*,
#     ]
package rules.invalid_admission_plugin_config

import data.lib.admission
import data.lib.document
import data.lib.startup

webhook_kinds := ["WebhookAdmissionConfiguration", "WebhookAdmission"]

kinds := {
	"EventRateLimit": ["Configuration"],
	"MutatingAdmissionWebhook": webhook_kinds,
	"PodSecurity": ["PodSecurityConfiguration"],
	"PodTolerationRestriction": ["Configuration"],
	"ResourceQuota": ["ResourceQuotaConfiguration", "Configuration"],
	"ValidatingAdmissionWebhook": webhook_kinds,
}

rate_limit := [at, config] if {
	[at, config] := admission.configuration("EventRateLimit", ["Configuration"])
	startswith(config.apiVersion, "eventratelimit.")
}

limits[[rate_limit[0], "limits", i]] := limit if some i, limit in rate_limit[1].limits

findings contains document.required([found.at, "configuration"], config, key, $"The configuration of {plugin}") if {
	some plugin, _ in kinds
	found := admission.entries[plugin]
	config := found.entry.configuration
	some key in ["apiVersion", "kind"]
}

findings contains document.one_of([found.at, "configuration"], found.entry.configuration, "kind", allowed) if {
	some plugin, allowed in kinds
	found := admission.entries[plugin]
}

findings contains startup.refusal([array.concat([found.at], path)], problem, "Give its apiVersion and kind.") if {
	some plugin, _ in kinds
	found := admission.entries[plugin]
	path := misshapen(found.entry.configuration)
	problem := $"The configuration of {plugin} is not a document"
}

findings contains startup.refusal(
	[[found.at, "name"], [found.at, "path"], [found.at, "configuration"]],
	$"The entry of {plugin} has no path or configuration",
	"Give it one.",
) if {
	some plugin in ["EventRateLimit", "ImagePolicyWebhook"]
	found := admission.entries[plugin]
	not document.filled(found.entry, "path")
	not document.filled(found.entry, "configuration")
}

findings contains document.required(rate_limit[0], rate_limit[1], "limits", "The configuration of EventRateLimit")

findings contains document.required(at, limit, "type", "A limit") if some at, limit in limits

findings contains document.one_of(at, limit, "type", ["Server", "Namespace", "User", "SourceAndObject"]) if {
	some at, limit in limits
}

findings contains document.positive(at, limit, key) if {
	some at, limit in limits
	some key in ["qps", "burst"]
}

findings contains document.at_least(at, limit, "cacheSize", 0) if {
	some at, limit in limits
	limit.type != "Server"
}

findings contains document.required([at, "imagePolicy"], policy, "kubeConfigFile", "imagePolicy") if {
	not input.container.inCluster
	[at, config] := admission.configuration("ImagePolicyWebhook", [])
	policy := object.get(config, "imagePolicy", {})
}

findings contains document.within([at, "imagePolicy"], config.imagePolicy, key, [-1, high]) if {
	[at, config] := admission.configuration("ImagePolicyWebhook", [])
	some key, high in {"allowTTL": 1800, "denyTTL": 1800, "retryBackoff": 300000}
}

findings contains document.absolute(at, config, "kubeConfigFile") if {
	some plugin in ["MutatingAdmissionWebhook", "ValidatingAdmissionWebhook"]
	[at, config] := admission.configuration(plugin, webhook_kinds)
}

findings contains document.required([at, "limitedResources", i], item, "resource", "A limited resource") if {
	[at, config] := admission.configuration("ResourceQuota", kinds.ResourceQuota)
	some i, item in config.limitedResources
}

# The path to what keeps a configuration from being a document.
misshapen(config) := ["configuration"] if {
	not type_name(config) in {"object", "null"}
} else := ["configuration", "kind"] if {
	not type_name(config.kind) in {"string", "null"}
	"kind" in object.keys(config)
}
