package shell

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// FirstBlock is the block of the statements that always run when the script does. See [Script.BlockOf].
const FirstBlock = 0

// BlockOf returns the block of the statement that writes the text at a place to a file, or has it in its command line.
// A block is a number that two statements share only if each runs whenever the other does.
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

// inBlock reads statements that may not run when the surrounding ones do, and gives them a block of their own. If they
// can exit, the statements after them start a new block too.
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
