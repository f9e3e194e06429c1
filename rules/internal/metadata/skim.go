package metadata

import (
	"strconv"
	"strings"
)

// Skim reads the routing of a built-in rule without a YAML parser, which would take longer than the
// rest of a small run. It knows words and lists of words, and checks nothing: a test compares it with
// Parse on every built-in rule.
func Skim(f File) Routing {
	var routing Routing
	text, indent := f.Text, ""
	if f.Rego {
		_, text, _ = strings.Cut(text, "\n# custom:\n")
		text, _, _ = strings.Cut(text, "\npackage ")
		indent = "#   "
	}
	key := ""
	for line := range strings.Lines(text) {
		line, ok := strings.CutPrefix(line, indent)
		if !ok {
			continue
		}
		if startsKey := line >= "a" && line < "{"; startsKey {
			key, line, _ = strings.Cut(line, ":")
		}
		routing.add(key, line)
	}
	return routing
}

func (r *Routing) add(key, line string) {
	switch key {
	case "components":
		r.Components = appendWords(r.Components, line)
	case "triggers":
		r.Triggers = appendWords(r.Triggers, line)
	case "level", "profile", "since", "until":
		for _, word := range appendWords(nil, line) {
			r.set(key, word)
		}
	}
}

func (r *Routing) set(key, word string) {
	switch key {
	case "level":
		r.Level = word
	case "profile":
		r.Profile = word
	case "since":
		r.Since, _ = strconv.Atoi(word)
	case "until":
		r.Until, _ = strconv.Atoi(word)
	}
}

func appendWords(words []string, line string) []string {
	line, _, _ = strings.Cut(line, "#")
	for word := range strings.FieldsFuncSeq(line, isPunctuation) {
		if word != "-" {
			words = append(words, word)
		}
	}
	return words
}

func isPunctuation(r rune) bool {
	return r <= ' ' || r == ',' || r == '[' || r == ']' || r == '"' || r == '\''
}
