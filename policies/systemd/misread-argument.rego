# METADATA
# title: systemd passes an argument otherwise than it was meant
# description: |
#   systemd is not a shell. It runs no `$(command)`, knows no redirection or trailing comment, and expands a variable
#   once: `$NAME` only as a whole word, which it splits, and `${NAME}` anywhere, which it never splits. Whatever it
#   does not understand reaches the component as it is written. That is an error if it makes an argument that is
#   neither a flag nor a flag's value, and otherwise a warning.
# custom:
#   level: error
#   triggers: [facts.strayWords, facts.misreadWords]
package rules.misread_argument

findings contains finding if {
	some kind in ["strayWords", "misreadWords"]
	some i, word in input.facts[kind]
	[what, remedy] := explanation(word)
	[level, effect] := outcome(kind)
	at := [$"facts.{kind}", i]
	finding := {
		"message": $"{what}{effect}. {remedy}",
		"level": level,
		"blame": [at],
		"fix": {"safe": level == "error", "edits": edits(word, at)},
	}
}

outcome("strayWords") := ["error", $", and {input.component} refuses to start"] if not takes_arguments

outcome("strayWords") := ["warning", ""] if takes_arguments

outcome("misreadWords") := ["warning", ""]

takes_arguments if {
	input.component in {"kube-apiserver", "kube-controller-manager", "kube-scheduler"}
	input.minor < 19
}

explanation(word) := {
	"backslash": [
		`A backslash with anything after it is no continuation, so systemd passes it on`,
		"Make it the last character of its line.",
	],
	"comment": ["systemd passes a # after a value on as an argument", "Give the comment a line of its own."],
	"operator": [
		$"systemd runs no shell, so it passes {word.value} on as an argument",
		"Remove it, or run the command with sh -c.",
	],
	"setting": [
		$"The backslash on the line above makes {word.value} an argument",
		"Remove the backslash.",
	],
	"command": [
		$"systemd runs no shell, so the command in {word.value} is not substituted",
		"Write the value, or run the command line with sh -c.",
	],
	"quotes": [$"systemd passes the typographic quote in {word.value} on as it is", "Use plain quotes."],
	"dash": [$"{word.value} starts with a typographic dash", "Use two hyphens."],
	"variable": [
		$"systemd does not expand the variable in {word.value}",
		"Write its value, or use ${NAME} in ExecStart= itself.",
	],
	"joined": [
		$"systemd does not split {word.value}, so its flags become one argument",
		$"Write ${word.name}, without braces.",
	],
	"empty": [$"{word.value} gives an empty argument", $"Write ${word.name}, without braces."],
}[word.cause]

edits(word, at) := [{"op": "set", "setting": at, "value": $"${word.name}"}] if {
	word.cause in {"joined", "empty"}
} else := [{"op": "set", "setting": at, "value": regex.replace(word.value, `^[-–—−]+`, "--")}] if {
	word.cause == "dash"
} else := []
