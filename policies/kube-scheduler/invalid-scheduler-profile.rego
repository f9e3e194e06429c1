# METADATA
# title: A scheduler profile cannot be built
# description: |
#   Each of several profiles has a `schedulerName` of its own. A profile keeps exactly one plugin that sorts the
#   queue, and at least one that binds, so disabling `*` at `multiPoint` calls for `PrioritySort` and
#   `DefaultBinder` again. A plugin is enabled once at a point that it extends, is configured once, and has
#   no negative weight.
# custom:
#   level: error
#   components: [kube-scheduler]
#   since: 18
#   triggers: [config.profiles]
package rules.invalid_scheduler_profile

import data.lib.document
import data.lib.startup

profiles[["config.profiles", i]] := profile if some i, profile in input.config.profiles

essential := {"queueSort": "PrioritySort", "bind": "DefaultBinder"}

# In v1beta2 the default plugins are not at multiPoint.
shared_point contains "multiPoint" if not endswith(input.config.apiVersion, "/v1beta2")

only_filters := {
	"NodeName", "NodePorts", "NodeUnschedulable", "NodeVolumeLimits", "VolumeRestrictions",
	"VolumeZone",
}

only_scores := {"ImageLocality", "NodeResourcesBalancedAllocation"}

findings contains document.required(at, profile, "schedulerName", "A profile") if {
	some at, profile in profiles
	needs_name(profile)
}

findings contains finding if {
	some finding in document.repeated("config.profiles", input.config.profiles, "schedulerName")
}

findings contains finding if {
	some at, profile in profiles
	some finding in document.repeated([at, "pluginConfig"], profile.pluginConfig, "name")
}

findings contains document.required([at, "plugins", point, "enabled", i], plugin, "name", "A plugin") if {
	some at, profile in profiles
	some point, set in profile.plugins
	some i, plugin in set.enabled
	not "name" in object.keys(plugin)
}

findings contains finding if {
	some at, profile in profiles
	some point, set in profile.plugins

	# There, a default plugin replaces itself however often it is named.
	point != "multiPoint"
	some finding in document.repeated([at, "plugins", point, "enabled"], set.enabled, "name")
}

findings contains startup.refusal(
	[[at, "plugins", point, "enabled", i, "name"]],
	$"{plugin.name} is not a {point} plugin",
	"Enable it at a point that it extends, or at multiPoint.",
) if {
	some at, profile in profiles
	some point, set in profile.plugins
	some i, plugin in set.enabled
	misplaced(plugin.name, point)
}

findings contains startup.refusal(
	[[at, "plugins", place, "disabled", i, "name"], [at, "plugins", "multiPoint", "enabled"], [at, "plugins", point]],
	$"The profile disables {name}, and has no other {point} plugin",
	$"Enable {name} at {point}.",
) if {
	some at, profile in profiles
	some point, name in essential
	not profile.plugins[point].enabled[0]
	some place in ({point} | shared_point)
	some i, plugin in profile.plugins[place].disabled
	plugin.name in {"*", name}
	not restored(profile, point, [place, plugin.name])
}

findings contains document.at_least([at, "plugins", "score", "enabled", i], plugin, "weight", 0) if {
	some at, profile in profiles
	some i, plugin in profile.plugins.score.enabled
}

misplaced(name, "score") if name in only_filters

misplaced(name, "filter") if name in only_scores

misplaced(name, point) if {
	point != "multiPoint"
	some own, plugin in essential
	name == plugin
	point != own
}

misplaced(name, point) if {
	essential[point]
	name in (only_filters | only_scores)
}

# A plugin at multiPoint may fill the point, unless the point turns all of them away.
restored(profile, point, disabling) if {
	disabling != [point, "*"]
	some plugin in profile.plugins.multiPoint.enabled
	not regex.match(`^(Node|Volume|ImageLocality$|InterPodAffinity$|PodTopologySpread$|TaintToleration$)`, plugin.name)
	not plugin.name in {name | some other, name in essential; other != point}
}

# A single profile gets the default name if it has none at all.
needs_name(_) if count(profiles) > 1

needs_name(profile) if profile.schedulerName == ""
