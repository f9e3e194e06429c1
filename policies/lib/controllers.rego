# What --controllers switches on.
package lib.controllers

# Whether a controller that is on by default runs. `names` are all that it has had.
runs(names) if {
	every name in names {
		not $"-{name}" in input.flags.controllers
	}
	some wanted in array.concat(["*"], names)
	wanted in input.flags.controllers
}
