package source

// Span is a range of bytes in a file's content. The zero Span, called "nowhere", belongs to text that comes from no
// file, such as a flag that kubeadm generates.
type Span struct {
	File       *File
	Start, End int
}

// IsZero reports whether the span is nowhere.
func (s Span) IsZero() bool { return s.File == nil }

// String returns the characters in the span.
func (s Span) String() string {
	if s.IsZero() {
		return ""
	}
	return s.File.Content[s.Start:s.End]
}

// Or returns the span, or the fallback if the span is nowhere.
func (s Span) Or(fallback Span) Span {
	if s.IsZero() {
		return fallback
	}
	return s
}

// Note is a place with a few words on what is there.
type Note struct {
	Span    Span
	Message string
}

// Error says why a text was not read. At most one of Limit and Unevaluated is
// set. With neither, the text has a fault in its syntax.
type Error struct {
	Span    Span
	Message string
	// Limit says that the text exceeds one of kubevet's limits.
	Limit bool
	// Unevaluated says that the text depends on something that kubevet does not
	// evaluate, such as a placeholder or a template's control flow.
	Unevaluated bool
}

// IsFault reports whether the text itself is wrong, so that its own tool refuses it too.
func (e *Error) IsFault() bool { return !e.Limit && !e.Unevaluated }

func (e *Error) Error() string { return e.Message }
