package fix

import (
	"errors"
	"net/url"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/change/edit"
	"github.com/kubevet/kubevet/engine/internal/syntax/encoded"
)

var errEscapes = errors.New("it lies in quoted-printable text or a data URL, whose escapes an edit could break")

// breaksEscapes reports whether a splice writes more than a plain word into a text that has escapes of its own.
func breaksEscapes(splice edit.Splice) bool {
	if splice.Text != "" && url.QueryEscape(splice.Text) == splice.Text && !strings.ContainsAny(splice.Span.String(), "=%\n") {
		return false
	}
	before := splice.Span.File.Content[:splice.Span.Start]
	word := before[strings.LastIndexAny(before, " \t\n\"'")+1:]
	_, header, _ := strings.Cut(before[max(0, strings.LastIndex(before, "-Encoding:")):], "-Encoding:")
	return encoded.IsDataURL(word) || strings.HasPrefix(strings.TrimSpace(header), "quoted-printable")
}
