package helper

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

const (
	maxEdits       = 3
	lettersPerEdit = 3
)

var (
	_ = binary("suggest", Suggest)
	_ = binary("did_you_mean", didYouMean)
)

// Suggest gives the candidate that word is a likely misspelling of, if exactly one is nearest.
// Case does not count.
func Suggest(word string, candidates []string) (string, bool) {
	best, tied := "", false
	limit := min(max(len(word)/lettersPerEdit, 1), maxEdits)
	for _, candidate := range candidates {
		if candidate == word || max(len(candidate)-len(word), len(word)-len(candidate)) > limit {
			continue
		}
		switch edits := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(candidate)); {
		case edits < limit || edits == limit && best == "":
			best, tied, limit = candidate, false, edits
		case edits == limit && candidate != best:
			tied = true
		}
	}
	return best, best != "" && !tied
}

// didYouMean gives a sentence to append to a message, or nothing.
func didYouMean(word string, candidates []string) (string, bool) {
	if near, ok := Suggest(word, candidates); ok {
		return " Did you mean " + near + "?", true
	}
	return "", true
}
