package source

import "strings"

// Builder puts a [Text] together. Its zero value is ready to use.
type Builder struct {
	text   strings.Builder
	pieces []piece
}

// Write appends text with its source map.
func (b *Builder) Write(t Text) {
	shift := b.text.Len() - t.base
	end := t.base + len(t.s)
	for _, p := range t.overlapping() {
		b.add(piece{at: max(p.at, t.base) + shift, end: min(p.end, end) + shift, span: p.within(t.base, end), encodes: p.encodes})
	}
	b.text.WriteString(t.s)
}

// WritePlain appends text that comes from no file.
func (b *Builder) WritePlain(s string) { b.text.WriteString(s) }

// WriteFor appends s and maps it to the span of the original text that it replaces, as when an escape sequence becomes
// a character.
func (b *Builder) WriteFor(s string, original Text) { b.Write(Mapped(s, original.Span())) }

// Len returns the number of bytes written.
func (b *Builder) Len() int { return b.text.Len() }

// Text returns what was written. The builder must not be written to afterwards.
func (b *Builder) Text() Text { return Text{s: b.text.String(), pieces: b.pieces} }

// add joins neighbouring pieces, so that text copied byte by byte stays small.
func (b *Builder) add(p piece) {
	if n := len(b.pieces); n > 0 {
		last := &b.pieces[n-1]
		if last.end == p.at && last.span.File == p.span.File && last.span.End == p.span.Start && last.exact() && p.exact() {
			last.end, last.span.End = p.end, p.span.End
			return
		}
	}
	b.pieces = append(b.pieces, p)
}

// Join joins texts with a separator that has no place in a file.
func Join(texts []Text, separator string) Text {
	var b Builder
	for i, text := range texts {
		if i > 0 {
			b.WritePlain(separator)
		}
		b.Write(text)
	}
	return b.Text()
}

// Concat joins texts.
func Concat(texts ...Text) Text {
	var b Builder
	for _, text := range texts {
		b.Write(text)
	}
	return b.Text()
}
