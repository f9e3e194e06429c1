// Package suggest finds the name that a misspelt one was meant to be.
package suggest

import (
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

const (
	// lettersPerEdit keeps short names from resembling everything.
	lettersPerEdit = 4
	maxEdits       = 3
)

// Nearest returns the candidate that is closest to name, or "" if none is
// close. Case, dashes and underscores make no difference. The suggestion is
// sure if it is at most two edits away and no other candidate is as close.
func Nearest(name string, candidates iter.Seq[string]) (best string, sure bool) {
	word, letters := fold(name), countLetters(name)
	least := min(len(word)/lettersPerEdit, maxEdits)
	for candidate := range candidates {
		if leastEdits(letters, countLetters(candidate)) > least {
			continue
		}
		switch edits := levenshtein.ComputeDistance(word, fold(candidate)); {
		case edits > least:
		case edits < least || best == "":
			best, least, sure = candidate, edits, edits < maxEdits
		default:
			best, sure = min(best, candidate), false
		}
	}
	return best, sure
}

func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r == '_' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

// letterCounts says how often each letter occurs in a name. Bytes that share a slot only make names seem closer.
type letterCounts [32]int

func countLetters(name string) (counts letterCounts) {
	for _, c := range []byte(name) {
		if c != '-' && c != '_' && c < utf8.RuneSelf {
			counts[c%32]++
		}
	}
	return counts
}

// leastEdits is a cheap lower bound of the distance, as an edit adds at most one letter and removes at most one.
func leastEdits(a, b letterCounts) int {
	var more, fewer int
	for i := range a {
		more, fewer = more+max(a[i]-b[i], 0), fewer+max(b[i]-a[i], 0)
	}
	return max(more, fewer)
}
