package cloudinit

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/encoded"
	"github.com/kubevet/kubevet/engine/internal/syntax/skim"
)

// IsMultipart reports whether a text is user data in MIME parts.
func IsMultipart(content string) bool { return BoundaryOf(content) != "" }

// BoundaryOf returns what separates the parts of MIME user data. It is empty for any other text.
func BoundaryOf(content string) string {
	contentType := ""
	for line := range skim.ContentLines(content) {
		switch key, value, _ := strings.Cut(line, ":"); {
		case contentType != "" && line != strings.TrimLeft(line, " \t"):
			contentType += line
		case contentType != "" || !isHeader(key):
			return ""
		case strings.EqualFold(key, "Content-Type"):
			contentType = value
		}
		if contentType != "" && !strings.HasSuffix(strings.TrimSpace(contentType), ";") {
			return parameter(contentType, "boundary")
		}
	}
	return ""
}

// parameter returns one of a header's parameters. Package mime refuses many that Python takes, such as boundary=//.
func parameter(header, name string) string {
	for item := range strings.SplitSeq(header, ";") {
		if key, value, _ := strings.Cut(item, "="); strings.EqualFold(strings.TrimSpace(key), name) {
			return strings.Trim(strings.TrimSpace(value), `"`)
		}
	}
	return ""
}

// isHeader reports whether a key is that of a header which user data has.
func isHeader(key string) bool {
	start, _, dashed := strings.Cut(key, "-")
	return dashed && slices.Contains([]string{"content", "mime", "merge", "x", "launch", "number"}, strings.ToLower(start)) || strings.HasPrefix(key, "From nobody")
}

// Part is one part of MIME user data.
type Part struct {
	// Type is its media type, without parameters. Body is free of its transfer encoding.
	Type, Body source.Text
	// Joined is the body's first line, if no blank line parts it from the headers.
	Joined source.Text
	// headers has the values by their names in lower case.
	headers map[string]source.Text
}

// Parts splits MIME user data, and reports whether it ends in a boundary. The library's reader would lose the parts' places.
func Parts(text source.Text, boundary string) (parts []Part, closed bool) {
	for _, written := range afterBoundaries(text, "\n--"+boundary) {
		if closed = strings.HasPrefix(written.String(), "--"); closed {
			// What follows is no part, but a template may have another ending in another branch.
			continue
		}
		// Readers take the end of the text after any boundary for the end of the parts.
		_, rest, _ := written.Cut("\n")
		if closed = rest.TrimSpace().Len() == 0; !closed {
			parts = append(parts, partOf(rest))
		}
	}
	return parts, closed
}

// afterBoundaries returns what follows each boundary, up to the next. A longer one that starts alike is that of a nested part.
func afterBoundaries(text source.Text, boundary string) (pieces []source.Text) {
	start, at := -1, 0
	for i, piece := range text.Split(boundary) {
		rest := strings.TrimPrefix(piece.String(), "--")
		if i > 0 && (rest == "" || !skim.IsIdentifier(rest[:1]) && !strings.ContainsAny(rest[:1], "-=./")) {
			if start >= 0 {
				pieces = append(pieces, text.Slice(start, at-len(boundary)))
			}
			start = at
		}
		at += piece.Len() + len(boundary)
	}
	if start >= 0 {
		pieces = append(pieces, text.From(start))
	}
	return pieces
}

func partOf(text source.Text) Part {
	part, name, start := Part{headers: map[string]source.Text{}}, "", 0
	for rest := text; rest.Len() > 0 && part.Body.Len() == 0; {
		at := text.Len() - rest.Len()
		line, after, _ := rest.Cut("\n")
		switch key, _, _ := line.Cut(":"); {
		case line.TrimSpace().Len() == 0:
			part.Body, after = after, source.Text{}
		case isHeader(key.String()):
			name, start = strings.ToLower(key.String()), at+min(key.Len()+1, line.Len())
			fallthrough
		case name != "" && line.String()[0] <= ' ':
			part.headers[name] = text.Slice(start, at+line.Len()).TrimSpace()
		default:
			part.Body, part.Joined = rest, line.TrimSpace()
		}
		rest = after
	}
	mediaType, _, _ := part.headers["content-type"].Cut(";")
	part.Type = mediaType.TrimSpace()
	switch strings.ToLower(part.headers["content-transfer-encoding"].String()) {
	case "quoted-printable":
		part.Body = encoded.QuotedPrintable(part.Body)
	case "base64":
		// A placeholder stays as it is.
		if encoded.IsBase64(part.Body.String()) {
			part.Body, _ = encoded.Base64(part.Body.TrimSpace())
		}
	}
	return part
}
