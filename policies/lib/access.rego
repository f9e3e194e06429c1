# The authorizers and admission plugins that an API server really runs.
package lib.access

import data.lib.startup

mode_names := ["Node", "RBAC", "Webhook", "ABAC", "AlwaysAllow", "AlwaysDeny"]

# `types` lists the authorizers, and `setting` is what chooses them. It is undefined if that is not known.
authorizers := {"setting": setting, "name": "the authorization file", "types": types} if {
	startup.given("--authorization-config")
	setting := "documents.AuthorizationConfiguration.authorizers"
	types := [object.get(item, "type", null) | some item in input.documents.AuthorizationConfiguration.authorizers]
	types != []
} else := {"setting": "--authorization-mode", "name": "--authorization-mode", "types": modes} if {
	not startup.given("--authorization-config")
	not unread_file
}

unread_file if {
	input.flags["authorization-mode"] == []
	input.minor >= 29
	not input.flags["authorization-config"]
}

modes := ["AlwaysAllow"] if {
	input.flags["authorization-mode"] == []
} else := input.flags["authorization-mode"]

# The flag that turns plugins on. `--admission-control` also turns off every plugin that it leaves out.
default enabling_flag := "--enable-admission-plugins"

enabling_flag := "--admission-control" if startup.given("--admission-control")

# The settings that turn off a plugin that is on by default, each with the way to mend it.
disabling(plugin) := {"blame": ["--admission-control"], "remedy": "Add it to --admission-control."} if {
	enabling_flag == "--admission-control"
	plugins := startup.value(enabling_flag)
	not plugin in plugins
} else := {"blame": [["--disable-admission-plugins", i]], "remedy": "Remove it from --disable-admission-plugins."} if {
	i := min({i | some i, name in input.flags["disable-admission-plugins"]; name == plugin})
}
