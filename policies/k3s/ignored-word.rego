# METADATA
# title: A word on the command line of k3s or RKE2 is neither an option nor a value
# description: |
#   An option takes one word, and a switch takes none, so `--disable traefik servicelb` leaves `servicelb` on. From
#   1.31 the options after such a word are ignored too; before that, only if the word follows a switch.
# custom:
#   level: warning
#   components: [k3s, rke2]
#   triggers: [facts.ignoredWords]
package rules.ignored_word

findings contains {"message": message, "blame": [["facts.ignoredWords", i]]} if {
	some i, word in input.facts.ignoredWords
	message := $"{input.component} ignores the word \"{word.value}\"{rest(word)}. {remedy(word)}"
}

rest(word) := ", and every option after it" if {
	word.cause == "before-options"
	ends_parsing(word)
} else := ""

ends_parsing(word) if word.name != ""

ends_parsing(_) if input.minor >= 31

remedy(word) := $"--{word.name} is a switch: write --{word.name}={word.value}, or leave the word out." if {
	word.name != ""
} else := "Remove it, or give it an option of its own."
