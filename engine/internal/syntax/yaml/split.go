package yaml

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

const separator = "---"

// Split cuts a text into its documents. It does so without parsing, so a fault
// in one document does not hide the next.
func (r Reader) Split(text source.Text) []source.Text {
	text = withoutMark(text)
	if !r.cutsLines() && r.readsAsJSON(text) {
		return []source.Text{text}
	}
	var parts []source.Text
	start, at, directive := 0, 0, false
	for line := range strings.Lines(text.String()) {
		cut := r.cutsLines() && isBareSeparator(line)
		switch {
		case isDirective(line):
			directive = true
		case cut || isSeparator(line):
			if at > start && !directive {
				parts = append(parts, text.Slice(start, at))
				if start = at; cut {
					start += len(line)
				}
			}
			directive = false
		}
		at += len(line)
	}
	return append(parts, text.From(start))
}

func withoutMark(text source.Text) source.Text {
	return text.From(text.Len() - len(strings.TrimPrefix(text.String(), string(source.UTF8))))
}

func isDirective(line string) bool {
	return strings.HasPrefix(line, "%YAML") || strings.HasPrefix(line, "%TAG")
}

// isSeparator reports whether YAML starts a document on a line.
func isSeparator(line string) bool {
	rest, ok := strings.CutPrefix(line, separator)
	return ok && (rest == "" || isSpace(rest[0]))
}

// isBareSeparator reports whether kubeadm and kubectl cut a text at a line.
func isBareSeparator(line string) bool {
	rest, ok := strings.CutPrefix(line, separator)
	return ok && IsBlank(rest)
}

// isEmpty reports whether a part holds nothing but a separator, comments and white space.
func isEmpty(part source.Text) bool { return IsBlank(part.String()) || isBareSeparator(part.String()) }

// CheckSeparators returns why the program refuses a file although each of its documents parses, or nil.
func (r Reader) CheckSeparators(text source.Text) *source.Error {
	if !strings.Contains(text.String(), separator) {
		return nil
	}
	switch text = withoutMark(text); r.documents {
	case parsedFirst:
		return emptyFirstDocument(r.Split(text))
	case cutAllNoneEmpty:
		return refusedByKubeadm(text)
	default:
		return nil
	}
}

func emptyFirstDocument(parts []source.Text) *source.Error {
	// Comments above the first separator are no document.
	if IsBlank(parts[0].String()) {
		parts = parts[1:]
	}
	if slices.IndexFunc(parts, func(part source.Text) bool { return !isEmpty(part) }) < 1 {
		return nil
	}
	return &source.Error{
		Span:    parts[1].Slice(0, len(separator)).Span(),
		Message: "this second --- leaves the first document empty, and a component reads only the first: it refuses the file. Remove this line",
	}
}

// refusedByKubeadm splits a text as kubeadm does, and returns why kubeadm would refuse it, or nil. To kubeadm, even a
// blank line between two separators is a document.
func refusedByKubeadm(text source.Text) *source.Error {
	fault := func(at int, message string) *source.Error {
		return &source.Error{Span: text.Slice(at, at+len(separator)).Span(), Message: message}
	}
	const empty = "so kubeadm finds an empty document there and refuses the file. Remove this line"
	start, at, last := 0, 0, 0
	for line := range strings.Lines(text.String()) {
		switch {
		case isDirective(line):
			return fault(at, "kubeadm takes a directive for a document of its own, and refuses the file. Remove this line")
		case !strings.HasPrefix(line, separator):
		case !isBareSeparator(line):
			return fault(at, "kubeadm allows only a comment after the separator ---, and refuses the file. Start the document on the next line")
		case at == start:
		case isEmpty(text.Slice(start, at)):
			return fault(at, "no setting stands above this ---, "+empty)
		default:
			start, last = at+len(line), at
		}
		at += len(line)
	}
	if start > 0 && start < at && isEmpty(text.From(start)) {
		return fault(last, "no setting follows this ---, "+empty)
	}
	return nil
}
