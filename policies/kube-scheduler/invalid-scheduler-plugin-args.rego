# METADATA
# title: The arguments of a scheduler plugin are out of range, or contradict each other
# description: |
#   The scheduler checks the `args` of its own plugins at start. Weights and percentages run to 100. A scoring
#   strategy has a `type`, and `RequestedToCapacityRatio` a `shape` whose points rise in utilization and score up to
#   10. `defaultConstraints` need `defaultingType: List`, and have no label selector.
# custom:
#   level: error
#   components: [kube-scheduler]
#   since: 19
#   triggers: [config.profiles]
package rules.invalid_scheduler_plugin_args

import data.lib.document
import data.lib.startup

configured[entry.name][["config.profiles", i, "pluginConfig", j, "args"]] := entry.args if {
	some i, profile in input.config.profiles
	some j, entry in profile.pluginConfig
	not may_be_off(profile, entry.name)
}

# A plugin that is off may never look at its arguments.
may_be_off(profile, name) if {
	not name in {enabled.name | some set in profile.plugins; some enabled in set.enabled}
	some plugin in profile.plugins.multiPoint.disabled
	plugin.name in {"*", name}
}

strategies[[at, "scoringStrategy"]] := args.scoringStrategy if some at, args in configured.NodeResourcesFit

constraints[[at, "defaultConstraints", i]] := constraint if {
	some at, args in configured.PodTopologySpread
	some i, constraint in args.defaultConstraints
}

shapes[[at, "requestedToCapacityRatio", "shape"]] := strategy.requestedToCapacityRatio.shape if {
	some at, strategy in strategies
	strategy.type == "RequestedToCapacityRatio"
}

shapes[[at, "shape"]] := args.shape if some at, args in configured.VolumeBinding

findings contains document.within(at, args, key, [0, 100]) if {
	some plugin, key in {"DefaultPreemption": "minCandidateNodesPercentage", "InterPodAffinity": "hardPodAffinityWeight"}
	some at, args in configured[plugin]
}

findings contains document.at_least(at, args, key, 0) if {
	some plugin, key in {"DefaultPreemption": "minCandidateNodesAbsolute", "VolumeBinding": "bindTimeoutSeconds"}
	some at, args in configured[plugin]
}

findings contains startup.refusal(
	[[at, "minCandidateNodesPercentage"], [at, "minCandidateNodesAbsolute"]],
	"minCandidateNodesPercentage and minCandidateNodesAbsolute are both 0",
	"Raise one.",
) if {
	some at, args in configured.DefaultPreemption
	[args.minCandidateNodesPercentage, args.minCandidateNodesAbsolute] == [0, 0]
}

findings contains document.required(at, strategy, "type", "scoringStrategy") if some at, strategy in strategies

findings contains document.one_of(at, strategy, "type", types) if {
	some at, strategy in strategies
	types := ["LeastAllocated", "MostAllocated", "RequestedToCapacityRatio"]
}

findings contains document.within([at, "resources", i], resource, "weight", [0, 100]) if {
	some at, strategy in strategies
	some i, resource in strategy.resources
}

findings contains document.required([at, key], object.get(strategy, key, {}), "shape", key) if {
	some at, strategy in strategies
	strategy.type == "RequestedToCapacityRatio"
	key := "requestedToCapacityRatio"
}

findings contains document.excludes(at, strategy, "requestedToCapacityRatio", "type") if {
	input.minor >= 34
	some at, strategy in strategies
	strategy.type in {"LeastAllocated", "MostAllocated"}
}

findings contains document.within([at, i], point, key, [0, high]) if {
	some at, shape in shapes
	some i, point in shape
	some key, high in {"utilization": 100, "score": 10}
}

findings contains startup.refusal(
	[[at, i, "utilization"], [at, i - 1, "utilization"]],
	"utilization does not rise from one point of shape to the next",
	"Sort the points.",
) if {
	some at, shape in shapes
	some i, point in shape
	i > 0
	point.utilization <= shape[i - 1].utilization
}

findings contains startup.refusal(
	[[at, "shape"], $"gates.{gate}"],
	$"The shape of VolumeBinding needs the feature gate {gate}, which is off",
	"Turn the gate on, or remove shape.",
) if {
	some at, args in configured.VolumeBinding
	is_array(args.shape)
	some gate in ["VolumeCapacityPriority", "StorageCapacityScoring"]
	input.gates[gate] == false
}

findings contains startup.refusal([[at, key, i]], $"{key} cannot have \"{name}\"", remedy) if {
	some at, args in configured.NodeResourcesFit
	some key, remedy in {
		"ignoredResources": "Write it like example.com/gpu.",
		"ignoredResourceGroups": "Write it like example.com.",
	}
	some i, name in args[key]
	refused_resource(key, name)
}

findings contains startup.refusal([[at, "resources", i, "weight"]], problem, "Use 1.") if {
	input.minor >= 22
	some at, args in configured.NodeResourcesBalancedAllocation
	some i, resource in args.resources
	not resource.weight in {0, 1}
	problem := $"NodeResourcesBalancedAllocation cannot have a weight of {resource.weight}"
}

findings contains finding if {
	input.minor >= 22
	some at, args in configured.NodeResourcesBalancedAllocation
	some finding in document.repeated([at, "resources"], args.resources, "name")
}

findings contains document.one_of(at, args, "defaultingType", ["List", "System"]) if {
	some at, args in configured.PodTopologySpread
}

findings contains startup.mended(finding, {"op": "set", "setting": [at, "defaultingType"], "value": "List"}) if {
	some at, args in configured.PodTopologySpread
	count(args.defaultConstraints) > 0
	by_system(object.get(args, "defaultingType", ""))
	finding := startup.refusal(
		[[at, "defaultingType"], [at, "defaultConstraints"]],
		"defaultConstraints are set, but defaultingType is not List",
		"Set it to List.",
	)
}

findings contains document.positive(at, constraint, "maxSkew") if some at, constraint in constraints

findings contains document.required(at, constraint, key, "A default constraint") if {
	some at, constraint in constraints
	some key in ["topologyKey", "whenUnsatisfiable"]
}

findings contains document.one_of(at, constraint, "whenUnsatisfiable", ["DoNotSchedule", "ScheduleAnyway"]) if {
	some at, constraint in constraints
}

findings contains startup.refusal([[at, key]], $"A default constraint {problem}", remedy) if {
	some at, constraint in constraints
	some key, value in constraint
	[problem, remedy] := constraint_fault(key, value)
}

findings contains startup.refusal(
	[[at, "defaultConstraints", later], [at, "defaultConstraints", first]],
	"Two default constraints have the same topologyKey and whenUnsatisfiable",
	"Remove one.",
) if {
	some at, args in configured.PodTopologySpread
	some [later, first] in kube.repeats([json.marshal(object.filter(item, ["topologyKey", "whenUnsatisfiable"])) |
		some item in args.defaultConstraints
	])
}

by_system("System")

by_system("") if not endswith(input.config.apiVersion, "/v1beta1")

constraint_fault("labelSelector", _) := ["has a labelSelector", "Remove it: each pod's own is used."]

constraint_fault("topologyKey", key) := ["has a topologyKey that is not a label", "Give a node's label."] if {
	key != ""
	kube.is_qualified_name(key) == false
}

refused_resource(_, name) if kube.is_qualified_name(name) == false

refused_resource("ignoredResourceGroups", name) if contains(name, "/")
