package cloudinit

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/encoded"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// content is a file's content on its way through its encodings.
type content struct {
	source.Text
	// unknown says that a step could not be taken. fault completes "the content ...", if its tool cannot take it either.
	unknown bool
	fault   string
}

func unknownContent(at source.Span) content {
	return content{Text: source.Hole("content", at), unknown: true}
}

// faulty gives up on the content, and keeps it as it is.
func (c content) faulty(fault string) content {
	c.unknown, c.fault = true, fault
	return c
}

// orHole returns the text, or a hole if it is not known.
func (c content) orHole() source.Text {
	if c.unknown {
		return source.Hole("content", c.Span())
	}
	return c.Text
}

// contentOf returns the bytes of a scalar.
func contentOf(r *frontend.Reader, node *yaml.Node) content {
	switch {
	case node == nil:
		return content{}
	case node.Tagged || node.Is(yaml.Map) || node.Is(yaml.List):
		return unknownContent(node.Span())
	case !node.Binary:
		return content{Text: node.Text()}
	}
	digits := node.Raw
	if strings.HasPrefix(digits.String(), "|") || strings.HasPrefix(digits.String(), ">") {
		_, digits, _ = digits.Cut("\n")
	}
	return content{Text: digits.TrimSpace()}.fromBase64(r)
}

func (c content) fromBase64(r *frontend.Reader) content {
	if c.unknown {
		return c
	}
	// A part of base64 may well look like a placeholder.
	written := r.Placeholders.Restore(c.Text)
	data, whole := encoded.Base64(written)
	switch clean := encoded.IsBase64(written.String()); {
	case !written.Known(), !c.Known() && (!clean || !whole || written.Len() < shortestEncoded):
		return unknownContent(c.Span())
	case !clean && (!whole || !utf8.ValidString(data.String()) && !encoded.IsGzip(data.String())):
		return c.faulty("is not in base64")
	case !whole:
		return c.faulty("is base64 that is cut short")
	}
	return content{Text: data}
}

// shortestEncoded is the length from which a word is more likely encoded content than a marker for some.
const shortestEncoded = 32

func (c content) fromGzip(r *frontend.Reader) content {
	if c.unknown || !r.Spend(frontend.Embedded, 0, c.Span()) {
		c.unknown = true
		return c
	}
	text, sound := encoded.Gunzip(c.Text, source.MaxFileSize+1)
	switch {
	case !r.Spend(frontend.Embedded, text.Len(), c.Span()), !sound && !c.Known():
		return unknownContent(c.Span())
	case !encoded.IsGzip(c.String()):
		return c.faulty("is not in gzip")
	case !sound:
		return c.faulty("is gzip that is damaged or cut short")
	case text.Len() > source.MaxFileSize:
		if !strings.Contains(text.String(), "\x00") && r.Mentions(text.String()) {
			r.Unchecked(c.Span(), fmt.Sprintf("an embedded file is larger than %d bytes", source.MaxFileSize))
		}
		return unknownContent(c.Span())
	}
	return content{Text: text}
}

// fromURL returns the file that a URL holds. One that only names a file gives unknown content.
func (c content) fromURL(r *frontend.Reader) content {
	written := r.Placeholders.Restore(c.Text)
	if c.unknown || !encoded.IsDataURL(written.String()) {
		return unknownContent(c.Span())
	}
	switch data, valid := encoded.DataURL(written); {
	case valid:
		return content{Text: data}
	case c.Known():
		return c.faulty("is not a valid data URL")
	}
	return unknownContent(c.Span())
}

// report tells of content that is not in the encoding that it states, if it is a component's.
func (c content) report(m *frontend.Machine, install string) {
	if c.fault == "" || !m.Mentions(install) && !m.Mentions(c.String()) {
		return
	}
	problem := "the content of " + install + " " + c.fault
	// A single word may be a marker that another tool replaces, and so may the text of a document that is not sure to be used.
	if span := c.Span(); m.Caveat != model.NoCaveat || span.End-span.Start < shortestEncoded && !strings.ContainsAny(c.String(), " \n") || isMarker(c.String()) {
		m.Unevaluated(span, problem)
	} else {
		m.Broken(span, problem+", so the machine does not get this file")
	}
}

// isMarker reports whether a text is one word that is no base64, such as put_the_unit_here.
func isMarker(text string) bool {
	text = strings.TrimSpace(text)
	return utf8.ValidString(text) && !strings.ContainsAny(text, " =\n") && !encoded.IsBase64(text)
}
