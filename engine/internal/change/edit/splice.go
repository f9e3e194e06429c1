// Package edit works out the smallest changes to a file that remove, replace or
// add a word of a command line or a member of a YAML collection.
//
// The file that a person edits may be a template, or hold the text inside
// another format, so it cannot be parsed and printed again. Each edit starts
// from a span and reads only the characters round it. That can misjudge an odd
// layout, so the caller must check the result.
package edit

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// The errors of this package complete "not fixed, because ...".
var (
	ErrNotLiteral = errors.New("it is put together from variables, a template or encoded text")
	ErrLayout     = errors.New("its layout is not one that kubevet can edit")
)

// Splice replaces a span with a text.
type Splice struct {
	Span source.Span
	Text string
	// member is set if the splice adds one to a collection.
	member member
}

// member identifies an added member, so that several additions at one offset can be told apart and ordered.
type member struct {
	column int
	name   string
}

// compare orders splices by place. Of two additions, the more deeply nested comes first.
func compare(a, b Splice) int {
	return cmp.Or(
		cmp.Compare(a.Span.File.Path, b.Span.File.Path), a.Span.Start-b.Span.Start, a.Span.End-b.Span.End,
		b.member.column-a.member.column, cmp.Compare(a.member.name, b.member.name),
	)
}

// Tidy sorts the splices of one fix, and drops repeats and those that change nothing.
func Tidy(splices []Splice) ([]Splice, error) {
	splices = slices.DeleteFunc(slices.Clone(splices), func(s Splice) bool { return s.Span.String() == s.Text })
	slices.SortStableFunc(splices, compare)
	splices = slices.Compact(splices)
	for i := 1; i < len(splices); i++ {
		if a, b := splices[i-1].Span, splices[i].Span; a.File == b.File && b.Start < a.End {
			return nil, ErrLayout
		}
	}
	return splices, nil
}

// Batch is a set of fixes that can be made together. Its zero value is empty.
type Batch struct {
	files map[*source.File][]Splice
}

// Add takes a fix's tidy splices, unless one touches a different splice in the
// batch: each was worked out on the assumption that its neighbours stay.
func (b *Batch) Add(splices []Splice) bool {
	if slices.ContainsFunc(splices, b.touches) {
		return false
	}
	if b.files == nil {
		b.files = map[*source.File][]Splice{}
	}
	for _, s := range splices {
		taken := b.files[s.Span.File]
		if at, found := slices.BinarySearchFunc(taken, s, compare); !found || taken[at] != s {
			b.files[s.Span.File] = slices.Insert(taken, at, s)
		}
	}
	return true
}

func (b *Batch) touches(s Splice) bool {
	taken := b.files[s.Span.File]
	at, found := slices.BinarySearchFunc(taken, s, compare)
	if found && taken[at] == s {
		return false
	}
	return slices.ContainsFunc(taken[max(at-1, 0):min(at+1, len(taken))], func(other Splice) bool {
		siblings := s.member.name != "" && other.member.name != "" && s.member != other.member
		return !siblings && s.Span.Start <= other.Span.End && other.Span.Start <= s.Span.End
	})
}

// Apply returns the files that the batch changes, as they are afterwards, in no order.
func (b *Batch) Apply() []*source.File {
	var files []*source.File
	for file, splices := range b.files {
		var content strings.Builder
		done := 0
		for _, s := range splices {
			content.WriteString(file.Content[done:s.Span.Start])
			content.WriteString(s.Text)
			done = s.Span.End
		}
		content.WriteString(file.Content[done:])
		files = append(files, &source.File{Path: file.Path, Content: content.String(), Mark: file.Mark})
	}
	return files
}

// Replace changes the text at a span from was to now. If now only adds a prefix or a suffix, those are inserted and the
// old characters are left alone, so it works even if they are not literally was.
func Replace(old source.Span, was, now string) ([]Splice, error) {
	if old.IsZero() {
		return nil, ErrNotLiteral
	}
	c := scan(old)
	if before, after, wraps := strings.Cut(now, was); wraps && was != "" && strings.HasPrefix(old.String(), was[:1]) {
		return []Splice{c.insert(old.Start, before), c.insert(old.End, after)}, nil
	}
	if old.String() != was {
		return nil, ErrNotLiteral
	}
	return []Splice{{Span: old, Text: now}}, nil
}
