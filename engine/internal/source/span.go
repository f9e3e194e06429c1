package source

// Span is a range of bytes in a file's content. The zero Span is nowhere: it
// belongs to text that no file holds, such as a flag that kubeadm generates.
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

// Error is a fault in the syntax of a text, or a limit that the text exceeds.
type Error struct {
	Span    Span
	Message string
	// Limit says that kubevet gave up, and the text itself may be sound.
	Limit bool
}

func (e *Error) Error() string { return e.Message }
