# Which admission plugins are on, and where their configuration is.
package lib.admission

# The places where a flag turns a plugin on.
enablers(plugin) := {[flag, i] |
	some flag in ["--enable-admission-plugins", "--admission-control"]
	some i, name in input.flags[trim_prefix(flag, "--")]
	name == plugin
}

# The plugins that take a configuration and are off by default.
optional := {"EventRateLimit", "ImagePolicyWebhook", "PodNodeSelector", "PodTolerationRestriction"}

# A plugin that is off never reads its configuration. Without a command line, it is taken to be on.
off(plugin) if plugin in input.flags["disable-admission-plugins"]

off("PodSecurity") if input.minor < 22

off(plugin) if {
	plugin in optional
	input.closed
	not null in input.flags["enable-admission-plugins"]
	count(enablers(plugin)) == 0
}

# The entry that each plugin reads is the first with its name.
entries[name] := {"at": ["documents.AdmissionConfiguration.plugins", i], "entry": plugins[i]} if {
	plugins := input.documents.AdmissionConfiguration.plugins
	some name in {entry.name | some entry in plugins}
	not off(name)
	i := min({j | some j, entry in plugins; entry.name == name})
}

# A plugin's configuration with its setting, whether it is in the entry or in a file of one of the kinds.
configuration(plugin, kinds) := [[found.at, "configuration"], found.entry.configuration] if {
	found := entries[plugin]
	is_object(found.entry.configuration)
} else := [[["documents", kind], input.documents[kind]] | some kind in kinds][0] if {
	not off(plugin)
}
