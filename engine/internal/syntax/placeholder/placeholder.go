// Package placeholder turns the parts of a file that some tool fills in later,
// such as ${X}, {{ x }} or MASTER_ENDPOINT, into holes.
package placeholder

import (
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// Syntax is the format of a text. It decides which references, such as $X, the format expands by itself, and which
// characters are part of its grammar. Those are not placeholders.
type Syntax uint8

// The syntaxes.
const (
	Data    Syntax = iota // YAML, JSON or a single value: nothing is expanded
	Service               // a unit or env file, whose $X and ${X} are systemd's
	Shell                 // a script
)

// Replacer remembers what it replaced. Its zero value is ready to use.
type Replacer struct {
	originals map[replacement]source.Text
}

type replacement struct {
	hole string
	span source.Span
}

// Replace returns the text with a hole for each placeholder.
func (r *Replacer) Replace(text source.Text, syntax Syntax) source.Text {
	return r.ReplaceMarked(text, syntax, nil)
}

// ReplaceMarked is Replace, with a hole too for each word in a value that a test takes for a [Marker]. The test may be nil.
func (r *Replacer) ReplaceMarked(text source.Text, syntax Syntax, isMarker func(word string) bool) source.Text {
	s := scanner{text: text.String(), syntax: syntax, isMarker: isMarker}
	var b source.Builder
	copied := 0
	for _, found := range s.matches() {
		b.Write(text.Slice(copied, found.at))
		if found.treatment == fill {
			b.Write(r.hole(found.token, text.Slice(found.at, found.end())))
		}
		copied = found.end()
	}
	if copied == 0 {
		return text
	}
	b.Write(text.From(copied))
	return b.Text()
}

func (r *Replacer) hole(found token, original source.Text) source.Text {
	hole := source.Hole(found.name, original.Span())
	if found.guessed {
		hole = source.Guess(found.name, original.Span())
	}
	if r.originals == nil {
		r.originals = map[replacement]source.Text{}
	}
	r.originals[replacement{hole.String(), original.Span()}] = original
	return hole
}

// Restore undoes Replace in a part of a text, such as a script inside YAML, so
// that the part can be read in its own syntax. Other holes stay.
func (r *Replacer) Restore(text source.Text) source.Text { return r.RestoreUnless(text, "") }

// RestoreUnless is Restore for the placeholders that have none of some characters.
func (r *Replacer) RestoreUnless(text source.Text, characters string) source.Text {
	if len(r.originals) == 0 || text.Known() {
		return text
	}
	var b source.Builder
	for {
		start, end := source.FindHole(text.String())
		if start < 0 {
			b.Write(text)
			return b.Text()
		}
		hole := text.Slice(start, end)
		if original, ok := r.originals[replacement{hole.String(), hole.Span()}]; ok && !strings.ContainsAny(original.String(), characters) {
			hole = original
		}
		b.Write(text.Slice(0, start))
		b.Write(hole)
		text = text.From(end)
	}
}
