# METADATA
# description: Words for the faults that systemd finds in a unit's syntax.
package lib.systemd

# What is wrong, and what to do about it.
syntax(fault) := ["This file is not UTF-8", "Save it as UTF-8."] if fault.cause == "encoding"

syntax(fault) := [what, "A header is a name in brackets, alone on its line."] if {
	fault.cause == "header"
	what := $"{fault.value} is not a section header"
}

syntax(fault) := [$"A quote in {fault.name} is never closed", "Close it."] if fault.cause == "quote"

syntax(fault) := [$"{fault.value} in {fault.name} is not an escape sequence", "Double the backslash."] if {
	fault.cause == "escape"
}

syntax(fault) := [$"{fault.value} in {fault.name} is not a systemd specifier", "Write %% for a percent sign."] if {
	fault.cause == "specifier"
}

syntax(fault) := [what, "Give the program's absolute path."] if {
	fault.cause == "program"
	what := $"{fault.value} in {fault.name} is neither an absolute path nor a program's name"
}
