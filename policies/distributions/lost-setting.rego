# METADATA
# title: Another setting replaces this one
# description: |
#   Some distributions keep one value for each option or flag, even where the component itself would add up several.
#   A second `--kubelet-extra-args`, or a second `feature-gates`, then takes the place of the first.
# custom:
#   level: warning
#   triggers: [facts.lostSettings]
package rules.lost_setting

findings contains {"message": message, "blame": [["facts.lostSettings", i]]} if {
	some i, lost in input.facts.lostSettings
	message := $"{lost.name} has no effect here: {lost.by} keeps only {other(lost)}. Give all the values in one."
}

other(lost) := "its last use" if {
	lost.name == lost.value
} else := lost.value
