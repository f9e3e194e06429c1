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
} else := [[["documents", kind], document(plugin, kind)] | some kind in kinds][0]

# The document of a kind stands in an entry that lacks the plugin's name.
_is_anothers(plugin, kind) if {
	holders := [entry | some entry in input.documents.AdmissionConfiguration.plugins; entry.configuration.kind == kind]
	not object.get(holders[0], "name", "") in {plugin, null}
}

# The document of a kind, if the plugin reads it.
document(plugin, kind) := input.documents[kind] if {
	not off(plugin)
	not _is_anothers(plugin, kind)
}
