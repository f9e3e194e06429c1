package shell

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// FirstBlock is the block of the statements that run whenever the script does.
const FirstBlock = 0

// BlockOf finds the statement that writes a place to a file, or runs it. Two
// statements have the same block only if each runs whenever the other does.
func (s Script) BlockOf(place source.Span) (block int, found bool) {
	for _, doc := range s.Heredocs {
		if doc.Path.Len() > 0 && doc.Body.Uses(place) {
			return doc.block, true
		}
	}
	for _, call := range s.Calls {
		if slices.ContainsFunc(call.Words, func(word source.Text) bool { return word.Uses(place) && !strings.Contains(word.String(), "\n") }) {
			return call.block, true
		}
	}
	return 0, false
}

// inBlock follows statements that need not run when those round them do.
func (r *reader) inBlock(follow func()) {
	outer, exits := r.block, r.exits
	r.startBlock()
	follow()
	if r.block = outer; r.exits > exits {
		r.startBlock()
	}
}

func (r *reader) startBlock() {
	r.blocks++
	r.block = r.blocks
}
