package suggest

import (
	"slices"
	"strings"
	"unicode"
)

// A letter more, less or other makes a new word of a short one too easily: id and ip, min and mib, ca and cn.
const (
	shortestSlipped = 4
	shortestSwapped = 3
)

// Words splits a name at its punctuation and its changes of case, and gives the words in lower case.
func Words(name string) []string {
	var words []string
	for _, field := range strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		letters, start := []rune(field), 0
		for i := 1; i <= len(letters); i++ {
			if i == len(letters) || startsWord(letters, i) {
				words, start = append(words, strings.ToLower(string(letters[start:i]))), i
			}
		}
	}
	return words
}

// startsWord finds the capitals of maxPods and TLSCert that do.
func startsWord(letters []rune, i int) bool {
	return unicode.IsUpper(letters[i]) && (unicode.IsLower(letters[i-1]) || i+2 < len(letters) && unicode.IsLower(letters[i+1]) && unicode.IsLower(letters[i+2]))
}

// IsSlip reports whether a written name can only mean another. It has the same letters, whatever its case and
// separators, or else one slip inside one word that does not make a real word of it. The slip may be a plural.
func IsSlip(written, meant string, isWord func(string) bool) bool {
	writtenWords, words := Words(written), Words(meant)
	letters := strings.Join(writtenWords, "")
	if letters == strings.Join(words, "") {
		return true
	}
	for i, word := range words {
		rest, starts := strings.CutPrefix(letters, strings.Join(words[:i], ""))
		typed, ends := strings.CutSuffix(rest, strings.Join(words[i+1:], ""))
		// A letter that is set apart is a word, such as a unit.
		isAdded := len(typed) > len(word) && slices.Contains(writtenWords, word) && slices.Contains(writtenWords, typed[len(typed)-1:])
		if starts && ends && !isAdded && isSlipIn(typed, word, isWord) {
			return true
		}
	}
	return false
}

func isSlipIn(typed, word string, isWord func(string) bool) bool {
	same := 0
	for same < min(len(typed), len(word)) && typed[same] == word[same] {
		same++
	}
	a, b := typed[same:], word[same:]
	switch {
	case same == 0 || digitsOf(typed) != digitsOf(word):
		// A prefix turns a word round, and a number is never a spelling.
		return false
	case a+b == "s":
		return same >= shortestSwapped
	case isWord(typed):
		return false
	case len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0] && a[2:] == b[2:]:
		return len(word) >= shortestSwapped
	default:
		return len(word) >= shortestSlipped && (a != "" && a[1:] == b || b != "" && a == b[1:] || a != "" && b != "" && a[1:] == b[1:])
	}
}

func digitsOf(word string) string {
	return strings.Join(strings.FieldsFunc(word, func(r rune) bool { return !unicode.IsDigit(r) }), "")
}

// Resembles returns the name that a word is, or misspells, or "".
func Resembles(word string, names ...string) string {
	if slices.Contains(names, word) {
		return word
	}
	for _, name := range names {
		if len(word) >= len("arg") && word == name[:len(name)-1] || swapsLetters(word, name) {
			return name
		}
	}
	meant, _ := Nearest(word, slices.Values(names))
	return meant
}

// swapsLetters finds the commonest slip in a name that is too short to be allowed two edits.
func swapsLetters(word, name string) bool {
	for i := 1; len(word) == len(name) && i < len(word); i++ {
		if word[i-1] != name[i-1] {
			return word[i-1] == name[i] && word[i] == name[i-1] && word[i+1:] == name[i+1:]
		}
	}
	return false
}
