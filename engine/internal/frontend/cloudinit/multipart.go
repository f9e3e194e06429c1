package cloudinit

import (
	"mime"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/model"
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
			_, parameters, _ := mime.ParseMediaType(contentType) // none, if it does not parse
			return parameters["boundary"]
		}
	}
	return ""
}

// isHeader reports whether a key is that of a header which user data has.
func isHeader(key string) bool {
	start, _, dashed := strings.Cut(key, "-")
	return dashed && (strings.EqualFold(start, "Content") || strings.EqualFold(start, "MIME") || strings.EqualFold(start, "Merge") || start == "X")
}

// Part is one part of MIME user data.
type Part struct {
	// Type is its media type, without parameters.
	Type, Body source.Text
	// Joined is the body's first line, if no blank line parts it from the headers.
	Joined source.Text
}

// Parts splits MIME user data, and reports whether it ends in a boundary. The library's reader would lose the parts' places.
func Parts(text source.Text, boundary string) (parts []Part, closed bool) {
	for _, written := range text.Split("\n--" + boundary)[1:] {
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

func partOf(text source.Text) (part Part) {
	for inHeader := false; text.Len() > 0; inHeader = true {
		line, rest, _ := text.Cut("\n")
		key, value, _ := line.Cut(":")
		switch {
		case line.TrimSpace().Len() == 0:
			part.Body = rest
			return part
		case strings.EqualFold(key.String(), "Content-Type"):
			mediaType, _, _ := value.Cut(";")
			part.Type = mediaType.TrimSpace()
		case !isHeader(key.String()) && (!inHeader || line.String()[0] > ' '):
			part.Body, part.Joined = text, line.TrimSpace()
			return part
		}
		text = rest
	}
	return part
}

// readMultipart reads each part of a machine's user data.
func readMultipart(r *frontend.Reader, file *model.File) bool {
	file.Format = model.Other
	m := r.NewMachine(file)
	parts, _ := Parts(file.Text, BoundaryOf(file.Text.String()))
	for _, part := range parts {
		m.Add("", part.Body)
	}
	return m.Finish()
}
