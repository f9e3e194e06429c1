package placeholder

import (
	"slices"
	"strings"
	"unicode"
)

// A bare name such as BEST_EFFORT is only guessed to be a placeholder. Where a
// setting takes one of a few words, it is more likely a wrong spelling of one.

// bare returns the token of a bare name.
func bare(word string) token {
	found := hole(len(word), word)
	found.guessed = strings.Trim(word, "_") == word && !slices.ContainsFunc(wordsOf(word), asksForValue)
	return found
}

func asksForValue(word string) bool {
	switch word {
	case "replace", "replaceme", "change", "changeme", "placeholder", "redacted", "todo", "tbd", "fixme", "xxx",
		"your", "my", "insert", "fill", "here", "value", "var", "template", "or":
		return true
	}
	return false
}

// isYesOrNo reports whether a name only says yes or no, as NOT_ENABLED does.
func isYesOrNo(name string) bool {
	for word := range strings.SplitSeq(name, "_") {
		switch word {
		case "NOT", "TRUE", "FALSE", "YES", "NO", "ON", "OFF", "ENABLED", "DISABLED":
		default:
			return false
		}
	}
	return true
}

// NamesSetting reports whether a bare name is named after a setting, and not after one of its values. It is if its last
// word ends with the setting's last word (KUBE_PROXY_MODE for mode), or if all its words are the setting's or fillers
// (CPU_MANAGER for cpuManagerPolicy).
func NamesSetting(name, setting string) bool {
	given, own := wordsOf(name), wordsOf(setting)
	if len(given) == 0 || len(own) == 0 {
		return false
	}
	if strings.HasSuffix(given[len(given)-1], own[len(own)-1]) {
		return true
	}
	return !slices.ContainsFunc(given, func(word string) bool { return !slices.Contains(own, word) && !isFiller(word) })
}

// isFiller reports whether people commonly add a word to a setting's name when they name a variable after it.
func isFiller(word string) bool {
	switch word {
	case "k8", "kube", "kubernete", "kubelet", "proxy", "api", "apiserver", "server",
		"extra", "additional", "custom", "allowed", "enabled", "disabled",
		"list", "name", "type", "option", "setting", "config", "arg", "flag", "control", "controller":
		return true
	}
	return false
}

// wordsOf splits a name in any style into words in lower case and without a plural's s.
func wordsOf(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	words := strings.FieldsFunc(spaced.String(), func(r rune) bool { return strings.ContainsRune(" _-.", r) })
	for i, word := range words {
		words[i] = strings.TrimSuffix(word, "s")
	}
	return words
}
