# The parts of each kubeconfig that a client uses: those of its current context.
package lib.kubeconfig

import data.lib.startup

# An entry of `clusters`, `users` or `contexts` with its setting. One without a name has the name "".
entry(file, list, name) := {"at": ["kubeconfigs", file, list, i, key], "value": object.get(item, key, {})} if {
	i := min({j | some j, other in input.kubeconfigs[file][list]; object.get(other, "name", "") == name})
	item := input.kubeconfigs[file][list][i]
	key := trim_suffix(list, "s")
}

contexts[file] := entry(file, "contexts", object.get(config, "current-context", "")) if {
	some file, config in input.kubeconfigs
}

clusters[file] := entry(file, "clusters", wanted(file, "cluster")) if some file, _ in input.kubeconfigs

users[file] := entry(file, "users", wanted(file, "user")) if some file, _ in input.kubeconfigs

# The name that the current context gives its cluster or user.
wanted(file, key) := object.get(contexts, [file, "value", key], "")

# Credentials and authorities count only over TLS.
secure(file) if startswith(clusters[file].value.server, "https://")

# A kubelet that has a bootstrap kubeconfig replaces its own if that is broken.
weighed(file, finding) := object.union(finding, {"level": "warning", "message": message}) if {
	file == "--kubeconfig"
	startup.given("--bootstrap-kubeconfig")
	message := replace(finding.message, "kubelet refuses to start", "kubelet may discard the file and bootstrap again")
} else := finding
