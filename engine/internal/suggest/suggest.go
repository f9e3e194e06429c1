// Package suggest finds the name that a misspelt one was meant to be.
package suggest

import (
	"iter"
	"strings"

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
	word := fold(name)
	least := min(len(word)/lettersPerEdit, maxEdits)
	for candidate := range candidates {
		other := fold(candidate)
		if max(len(word)-len(other), len(other)-len(word)) > least {
			continue
		}
		switch edits := levenshtein.ComputeDistance(word, other); {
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
