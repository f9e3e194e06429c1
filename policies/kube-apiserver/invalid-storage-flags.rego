# METADATA
# title: A storage flag is malformed
# description: |
#   An item of `--etcd-servers-overrides` is `group/resource#server;server`, with an empty group for the core API.
#   An item of `--watch-cache-sizes` is `resource#size` or `resource.group#size`. Reloading the encryption file
#   needs such a file. Before 1.29 an unknown `--storage-media-type` is refused only when the storage is set up.
# custom:
#   level: error
#   components: [kube-apiserver]
#   triggers: [--etcd-servers-overrides, --watch-cache-sizes, --encryption-provider-config-*, --storage-media-type]
package rules.invalid_storage_flags

import data.lib.media
import data.lib.startup

findings contains startup.refusal(
	[["--etcd-servers-overrides", i]],
	$"Item {i + 1} of --etcd-servers-overrides is not group/resource#servers",
	"Write it like /events#https://a:2379;https://b:2379, with semicolons between the servers.",
) if {
	some i, override in input.flags["etcd-servers-overrides"]
	regex.match(override_pattern, override) == false
}

findings contains startup.refusal(
	[["--watch-cache-sizes", i], "--watch-cache"],
	$"--watch-cache-sizes has \"{item}\", which is not a resource and a size",
	"Write it like deployments.apps#0.",
) if {
	input.minor >= 19
	input.flags["watch-cache"]
	some i, item in input.flags["watch-cache-sizes"]
	regex.match(`^[^#]*#(\+?\d+|-0+)$`, item) == false
}

findings contains startup.needs(reload, "--encryption-provider-config") if {
	reload := "--encryption-provider-config-automatic-reload"
	startup.value(reload)
}

findings contains startup.refusal(
	["--storage-media-type"],
	$"--storage-media-type cannot be \"{given}\"",
	$"Use {startup.either(media_types)}.",
) if {
	input.minor < 29
	given := input.flags["storage-media-type"]
	given != ""
	not media.bare(given) in media_types
}

media_types := ["application/json", "application/vnd.kubernetes.protobuf", "application/yaml"]

override_pattern := `^[^/#]*/[^/#]*#[^#;]+(;[^#;]+)*$` if {
	input.minor >= 34
} else := `^[^/#]*/[^/#]*#[^#]*$`
