package systemd

import (
	"iter"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// Lines returns a unit's lines, each joined with those that it continues into, and without the comments.
func Lines(text source.Text) iter.Seq[source.Text] {
	return func(yield func(source.Text) bool) {
		for l := range lines(text) {
			if !yield(l.Text) {
				return
			}
		}
	}
}
