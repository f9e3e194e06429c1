package source

import (
	"sort"
	"strings"
	"unicode"
)

// Text is an immutable string with a source map. Slicing one allocates nothing.
type Text struct {
	s      string
	base   int // the offset of s among the pieces
	pieces []piece
}

// A piece maps the bytes from at to end onto a span: byte for byte if their
// lengths agree, and otherwise as a whole, as with an escape sequence.
type piece struct {
	at, end int
	span    Span
	// encodes is set by [Encoded].
	encodes *encoding
}

// Plain returns text that comes from no file, and so has no span.
func Plain(s string) Text { return Text{s: s} }

// Mapped returns text that stands for the characters in a span.
func Mapped(s string, span Span) Text {
	if span.IsZero() {
		return Plain(s)
	}
	return Text{s: s, pieces: []piece{{end: len(s), span: span}}}
}

func (t Text) String() string { return t.s }

// Len returns the length in bytes.
func (t Text) Len() int { return len(t.s) }

// Pieces returns the number of entries in the source map. Copying a text costs that much in addition to its bytes.
func (t Text) Pieces() int { return len(t.overlapping()) }

// Slice returns the bytes from start up to end.
func (t Text) Slice(start, end int) Text {
	return Text{s: t.s[start:end], base: t.base + start, pieces: t.pieces}
}

// From returns the bytes from start on.
func (t Text) From(start int) Text { return t.Slice(start, len(t.s)) }

// Cut is [strings.Cut] with source maps.
func (t Text) Cut(separator string) (before, after Text, found bool) {
	at := strings.Index(t.s, separator)
	if at < 0 {
		return t, t.From(len(t.s)), false
	}
	return t.Slice(0, at), t.From(at + len(separator)), true
}

// Split is [strings.Split] with source maps.
func (t Text) Split(separator string) []Text {
	var parts []Text
	for more := true; more; {
		var part Text
		part, t, more = t.Cut(separator)
		parts = append(parts, part)
	}
	return parts
}

// TrimSpace is [strings.TrimSpace] with source maps.
func (t Text) TrimSpace() Text {
	t = t.From(len(t.s) - len(strings.TrimLeftFunc(t.s, unicode.IsSpace)))
	return t.Slice(0, len(strings.TrimRightFunc(t.s, unicode.IsSpace)))
}

// maxGap is how much quoting, indentation or template syntax may lie between
// two pieces that are shown as one span.
const maxGap = 120

// Span returns where the text is written. For text that was assembled from several places, it is the first place that
// contributes more than dashes and quotes: a flag whose dashes and name come from two files is located at its name.
// Empty text gives an empty span at its position.
func (t Text) Span() Span {
	var whole Span
	for _, p := range t.overlapping() {
		span := p.within(t.base, t.base+len(t.s))
		switch {
		case whole.IsZero():
			whole = span
		case span.File == whole.File && whole.Start <= span.Start && span.Start <= whole.End+maxGap:
			whole.End = max(whole.End, span.End)
		case strings.Trim(t.s[:p.at-t.base], `-"'`) == "" && p.exact():
			whole = span
		case span.File == whole.File:
			return whole
		}
	}
	return whole
}

// Literal reports whether the text appears verbatim in its file, so that an edit to the text can be made there.
func (t Text) Literal() bool {
	span := t.Span()
	return !span.IsZero() && span.String() == t.s
}

// overlapping returns the pieces that hold part of the text or, for empty
// text, the piece that it touches.
func (t Text) overlapping() []piece {
	if t.s == "" {
		first := sort.Search(len(t.pieces), func(i int) bool { return t.pieces[i].end >= t.base })
		if first == len(t.pieces) || t.pieces[first].at > t.base {
			return nil
		}
		return t.pieces[first : first+1]
	}
	first := sort.Search(len(t.pieces), func(i int) bool { return t.pieces[i].end > t.base })
	last := sort.Search(len(t.pieces), func(i int) bool { return t.pieces[i].at >= t.base+len(t.s) })
	return t.pieces[first:last]
}

// exact reports whether the piece maps byte for byte.
func (p piece) exact() bool { return p.end-p.at == p.span.End-p.span.Start && p.encodes == nil }

// within returns the span of the piece's bytes that lie between start and end.
func (p piece) within(start, end int) Span {
	if !p.exact() {
		return p.span
	}
	shift := p.span.Start - p.at
	return Span{File: p.span.File, Start: max(start, p.at) + shift, End: min(end, p.end) + shift}
}
