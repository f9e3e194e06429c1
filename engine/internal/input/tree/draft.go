package tree

import (
	"crypto/rand"
	"strings"
)

// A draft holds the new content of a file until it is renamed into place. A killed run may leave
// one behind, so no tree lists drafts among its files.
const (
	draftPrefix = ".kubevet-"
	// The rest of the name is what [rand.Text] gives.
	draftLetters   = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
	minDraftLength = 26
)

// NewDraftName returns a base name that no other draft has.
func NewDraftName() string { return draftPrefix + rand.Text() }

func isDraft(name string) bool {
	random, marked := strings.CutPrefix(name, draftPrefix)
	return marked && len(random) >= minDraftLength && strings.Trim(random, draftLetters) == ""
}
