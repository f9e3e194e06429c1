package cloudinit

import (
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"io"
	"net/url"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend"
)

// fromBase64 decodes a file. No character of it stands anywhere, so all of it
// maps to the encoded text.
func fromBase64(r *frontend.Reader, text source.Text) (source.Text, bool) {
	data, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(r.Placeholders.Restore(text).String()), ""))
	return source.Mapped(string(data), text.Span()), err == nil
}

func fromGzip(r *frontend.Reader, text source.Text) (source.Text, bool) {
	reader, err := gzip.NewReader(strings.NewReader(text.String()))
	if err != nil || !r.Spend(frontend.Embedded, 0, text.Span()) {
		return source.Text{}, false
	}
	data, err := io.ReadAll(io.LimitReader(reader, source.MaxFileSize+1))
	ok := r.Spend(frontend.Embedded, len(data), text.Span()) && err == nil
	if ok && len(data) > source.MaxFileSize {
		if ok = false; !strings.Contains(string(data), "\x00") && r.Mentions(string(data)) {
			r.Unchecked(text.Span(), fmt.Sprintf("an embedded file is larger than %d bytes", source.MaxFileSize))
		}
	}
	return source.Mapped(string(data), text.Span()), ok
}

// fromDataURL decodes a URL such as data:,a%20b. Any other names a file that is not here.
func fromDataURL(r *frontend.Reader, text source.Text) (source.Text, bool) {
	mediaType, data, ok := text.Cut(",")
	if !ok || !strings.HasPrefix(mediaType.String(), "data:") {
		return source.Text{}, false
	}
	data = r.Placeholders.Restore(data)
	var b source.Builder
	for {
		before, after, escaped := data.Cut("%")
		b.Write(before)
		if !escaped {
			break
		}
		escape := data.Slice(before.Len(), before.Len()+1+min(after.Len(), 2))
		character, err := url.PathUnescape(escape.String())
		if err != nil {
			return source.Text{}, false
		}
		b.WriteFor(character, escape)
		data = after.From(2)
	}
	if strings.HasSuffix(mediaType.String(), ";base64") {
		return fromBase64(r, b.Text())
	}
	return b.Text(), true
}
