# METADATA
# title: Two static pods run the same component
# description: |
#   The kubelet reads every file in its manifest folder whose name does not start with a dot, backups included. Which
#   of two copies runs is a matter of chance, so a change to one may have no effect.
# custom:
#   level: warning
#   triggers: [facts.rivalManifests]
package rules.rival_manifest

findings contains {"message": message, "blame": [["facts.rivalManifests", i]]} if {
	some i, other in input.facts.rivalManifests
	problem := $"{other.name}, in the same folder, runs {input.component} too, and the kubelet reads both files"
	message := $"{problem}. Move the one that is not meant out of the folder."
}
