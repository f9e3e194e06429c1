package source

import "slices"

// Overlaps reports whether two spans share a character. An empty span overlaps those that it touches.
func (s Span) Overlaps(other Span) bool {
	if s.IsZero() || s.File != other.File {
		return false
	}
	if s.Start == s.End || other.Start == other.End {
		return s.Start <= other.End && other.Start <= s.End
	}
	return s.Start < other.End && other.Start < s.End
}

// Uses reports whether some of the text comes from a span.
func (t Text) Uses(span Span) bool {
	return slices.ContainsFunc(t.overlapping(), func(p piece) bool { return p.within(t.base, t.base+len(t.s)).Overlaps(span) })
}

// Sources yields where each piece of the text is written, and where what it encodes is.
func (t Text) Sources(yield func(Span) bool) {
	for _, p := range t.overlapping() {
		if p.encodes != nil {
			for span := range p.encodes.plain.Sources {
				if !yield(span) {
					return
				}
			}
		}
		if !p.span.IsZero() && !yield(p.within(t.base, t.base+len(t.s))) {
			return
		}
	}
}
