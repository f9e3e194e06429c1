// Package suggest finds the name that a misspelt one was meant to be.
//
// It is exported only so that the rules and the engine can share it. It is not part of kubevet's
// API, and may change in any release.
package suggest

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// maxEdits is the limit for long names. Short ones get fewer, or they would resemble everything.
const maxEdits = 3

// Nearest returns the candidate that is closest to the name of a flag, a field or the like, or "" if
// none is close. Case, dashes and underscores make no difference. The suggestion is sure if it is at
// most two edits away and no other candidate is as close.
func Nearest(name string, candidates iter.Seq[string]) (best string, sure bool) {
	best, edits, tied := closest(name, candidates, min(len(withoutSeparators(name))/4, maxEdits), withoutSeparators)
	return best, best != "" && !tied && edits < maxEdits
}

// Within returns the closest candidate that is at most limit edits away, or "". Case makes no difference.
func Within(limit int, word string, candidates []string) (best string, tied bool) {
	best, _, tied = closest(word, slices.Values(candidates), limit, strings.ToLower)
	return best, tied
}

// Choice returns the other candidate that a word is a likely misspelling of, if exactly one is
// closest. It allows more edits than [Nearest], as a setting has few choices.
func Choice(word string, candidates []string) (string, bool) {
	others := slices.DeleteFunc(slices.Clone(candidates), func(candidate string) bool { return candidate == word })
	best, tied := Within(min(max(len(word)/3, 1), maxEdits), word, others)
	return best, best != "" && !tied
}

// closest compares the folded names. Of candidates that are equally close, it returns the first in sorted order.
func closest(name string, candidates iter.Seq[string], limit int, fold func(string) string) (best string, least int, tied bool) {
	word, letters, least := fold(name), countLetters(name), limit
	for candidate := range candidates {
		if leastEdits(letters, countLetters(candidate)) > least {
			continue
		}
		switch edits := levenshtein.ComputeDistance(word, fold(candidate)); {
		case edits > least:
		case edits < least || best == "":
			best, least, tied = candidate, edits, false
		case candidate != best:
			best, tied = min(best, candidate), true
		}
	}
	return best, least, tied
}

func withoutSeparators(name string) string {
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
