package source

import "strings"

// markerLength is how often git repeats the character of a conflict marker, unless it is told otherwise.
const markerLength = 7

// Conflict returns an error at the first marker of a merge that was not
// finished, or nil. It does not depend on the text's format, so it also finds
// a marker that a parser would take for a part of a string.
//
// A whole conflict counts even if it was indented or has longer markers. What
// is left of a half-resolved one counts only if it is exactly as git wrote it.
func Conflict(text Text) *Error {
	if !strings.Contains(text.s, "<<<<<<<") && !strings.Contains(text.s, ">>>>>>>") && !strings.Contains(text.s, "|||||||") {
		return nil
	}
	var opening marker
	sawDivider := false
	for _, line := range text.Split("\n") {
		switch m := markerOf(line); {
		case m.asGitWrites():
			return ConflictAt(m.line.Span())
		case m.character == '<':
			opening, sawDivider = m, false
		case m.character == '=' && m.length == opening.length:
			sawDivider = true
		case m.character == '>' && m.length == opening.length && sawDivider:
			return ConflictAt(opening.line.Span())
		}
	}
	return nil
}

// A marker is a line that starts with a run of one character. The zero marker is any other line.
type marker struct {
	line      Text
	character byte
	length    int
	label     string
	indented  bool
}

func markerOf(line Text) marker {
	content := line.TrimSpace()
	if content.Len() < markerLength || !strings.ContainsAny(content.s[:1], "<|=>") {
		return marker{}
	}
	label := strings.TrimLeft(content.s, content.s[:1])
	length := content.Len() - len(label)
	// A line with arrows on both sides of its label is a decorative banner, not a marker.
	if length < markerLength || label != "" && label[0] != ' ' || strings.Contains(label, "<<") || strings.Contains(label, ">>") {
		return marker{}
	}
	return marker{line: content, character: content.s[0], length: length, label: label, indented: line.s[0] != content.s[0]}
}

func (m marker) asGitWrites() bool {
	return m.length == markerLength && m.character != '=' && m.label != "" && !m.indented
}

// ConflictAt returns the error for a conflict marker.
func ConflictAt(span Span) *Error {
	return &Error{Span: span, Message: "this is a conflict marker, left by a merge that was not finished; keep one side and delete the markers"}
}
