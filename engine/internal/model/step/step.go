// Package step follows the steps that change a file on a machine: Ansible's lineinfile, blockinfile and replace,
// and a script's sed, yq, appends and overwrites.
//
// A step works on a [source.Text], so each byte of the result still maps to the place that a person edits, and holes
// stay whole. What a step does that cannot be followed becomes a hole too: for a value, for a line, or at worst for
// the whole file.
package step

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// Step is one change to one file.
type Step struct {
	// Path is the file, as it is written. It may be relative, and may hold holes.
	Path source.Text
	// Span is where the step is written.
	Span source.Span
	// Overwrites says that the result does not depend on what the file held.
	Overwrites bool
	// Creates says that the step makes the file if it is missing.
	Creates bool
	// From is the file whose content a step that overwrites takes, as cp does. See [Step.Copy].
	From source.Text
	// Moves says that the file From is gone afterwards.
	Moves bool
	// Conditional says that the step may not run when the rest of its script does.
	Conditional bool

	edit edit
}

// edit is what a step does to a text.
type edit interface {
	// apply reports false if nothing can be told of the result.
	apply(before source.Text) (after source.Text, ok bool)
	added() source.Text
}

// Apply returns a file as the step leaves it. Give it empty text for a file that the step creates.
// If the step is conditional, what it would change is unknown in the result.
func (s Step) Apply(before source.Text) source.Text {
	switch {
	case s.From.Len() > 0 || s.Overwrites && s.Conditional && before.Len() > 0:
		return OtherLines(s.Span)
	case s.Conditional && before.Len() > 0:
		s.edit = unsure(s.edit)
	}
	return s.Copy(before)
}

// ApplyToPart makes unknown what the step may change in a text that is only some of the file's lines, or that may be
// another file's. If that would be all of the text, it stays as it is: the step is more likely about other lines.
func (s Step) ApplyToPart(lines source.Text) source.Text {
	s.Conditional = true
	after := s.Apply(lines)
	if _, _, lost := Lost(after); lost {
		return lines
	}
	return after
}

// Copy returns what the step writes, given the content of the file From.
func (s Step) Copy(from source.Text) source.Text {
	if _, _, lost := Lost(from); lost && (!s.Overwrites || s.From.Len() > 0) {
		return from
	}
	after, ok := s.edit.apply(from)
	if !ok || after.Len() > source.MaxFileSize || isWipedOut(after) {
		return source.Concat(source.Hole(wholeFile, s.Span), newline, from)
	}
	return after
}

// Unfollowed returns the step without its edit, so that it leaves nothing known of the file.
func (s Step) Unfollowed() Step {
	s.edit = unfollowed{}
	return s
}

// Appends reports whether all that the step does is to add a text to the file's end.
func (s Step) Appends() bool {
	w, writes := s.edit.(write)
	return writes && w.appends
}

// Added returns the lines that the step puts into a file that is not in view, or empty text if nothing can be told.
//
// A line starts with a hole if it is not known what precedes it. A name that the step only repeats or looks for, as
// in s/--v=2/--v=4/, is in the file only if it was there before, and maps to no place.
func (s Step) Added() source.Text {
	added := s.edit.added()
	if strings.TrimSpace(strings.Join(source.Literals(added.String()), "")) == "" {
		return source.Text{}
	}
	if _, writes := s.edit.(write); writes {
		return added
	}
	return terminated(added)
}

// Append returns the step that adds a text to the end of a file.
func Append(path, text source.Text) Step {
	return Step{Path: path, Span: text.Span().Or(path.Span()), Creates: true, edit: write{text: text, appends: true}}
}

// write puts a text in place of the file, or after it.
type write struct {
	text    source.Text
	appends bool
}

func (w write) apply(before source.Text) (source.Text, bool) {
	if w.appends {
		return source.Concat(before, w.text), true
	}
	return w.text, true
}

func (w write) added() source.Text { return w.text }

// unfollowed is an edit of which only what it adds is known.
type unfollowed struct{ adds source.Text }

func (unfollowed) apply(source.Text) (source.Text, bool) { return source.Text{}, false }

func (u unfollowed) added() source.Text { return u.adds }

// chain is several edits in order.
type chain []edit

func (c chain) apply(text source.Text) (source.Text, bool) {
	ok := true
	for i := 0; ok && i < len(c); i++ {
		text, ok = c[i].apply(text)
	}
	return text, ok
}

func (c chain) added() source.Text {
	if len(c) == 1 {
		return c[0].added()
	}
	return source.Text{}
}

// unsure returns an edit that makes unknown what another would change.
func unsure(e edit) edit {
	switch e := e.(type) {
	case sed:
		e.unsure = true
		return e
	case yq:
		changes := slices.Clone(e)
		for i := range changes {
			changes[i].unsure = true
		}
		return changes
	case chain:
		edits := make(chain, len(e))
		for i := range e {
			edits[i] = unsure(e[i])
		}
		return edits
	}
	return perhaps{e}
}

// perhaps is an edit that may do something else to the same lines, or nothing.
type perhaps struct{ edit }

func (p perhaps) apply(before source.Text) (source.Text, bool) {
	after, ok := p.edit.apply(before)
	return either(before, after), ok
}

func (perhaps) added() source.Text { return source.Text{} }
