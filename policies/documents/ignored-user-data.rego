# METADATA
# title: cloud-init does not use a part of the user data as it is meant
# description: |
#   Of several cloud-config parts, the last one's `write_files`, `runcmd` and `bootcmd` replace the others', unless it
#   asks for its lists to be appended.
#   cloud-init also passes over a misspelt key and a part of an unknown type, and
#   writes content as it stands if its encoding is unknown or missing.
#   The machine starts all the same. Only what names a component is reported.
# custom:
#   level: warning
#   triggers: [facts.ignoredUserData]
package rules.ignored_user_data

findings contains {"message": message, "blame": [["facts.ignoredUserData", i]]} if {
	some i, part in input.facts.ignoredUserData
	message := concat(". ", verdicts(part.name, object.get(part, "value", ""))[part.cause])
}

appending := "merge_how: list(append)+dict(no_replace,recurse_list)"

verdicts(name, value) := {
	"replaced": [
		$"A later part's {name} takes the place of this one, which cloud-init drops",
		$"Give that part {appending}.",
	],
	"not-merged": [
		$"An earlier part has {name} too, and the way in which this part is merged drops this one",
		$"Give this part {appending}.",
	],
	"no-dict-merger": [
		$"This part's merge type names no dict(), so cloud-init drops its {name}",
		$"Give it {appending}.",
	],
	"unknown-key": [$"cloud-init has no key {value}, and passes over it", $"Write {name}."],
	"unknown-type": [
		$`cloud-init knows no parts of the type "{value}", and passes over this one`,
		$"Write {name}.",
	],
	"unknown-encoding": [
		$`cloud-init has no encoding "{value}", and writes {name} without decoding it`,
		"Write b64 or gz+b64.",
	],
	"no-encoding": [
		$"The content of {name} is encoded, and is written as it stands",
		"Add encoding: base64, or gzip+base64 if it is packed.",
	],
}
