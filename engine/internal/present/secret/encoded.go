package secret

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"io"
	"net/url"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/encoded"
)

var dataURL = regexp.MustCompile(`data:[\w/;=+.-]*,([^\s"]+)`)

// encoded searches the files that are embedded in this one as base64 or as data URLs, since messages quote them
// decoded.
func (f *finder) encoded() {
	f.base64Files()
	f.dataURLs()
	f.quotedPrintable()
	if encoded.IsGzip(f.file.Content) && len(f.embedded([]byte(f.file.Content))) > 0 {
		f.hidden = append(f.hidden, byteRange{0, len(f.file.Content)})
	}
}

// quotedPrintable searches a file with such MIME parts as it reads without their escapes and soft line ends.
func (f *finder) quotedPrintable() {
	const name = "quoted-printable"
	_, rest, found := f.file.Text().Cut(name)
	if !found {
		return
	}
	// Without the name, the decoded text is not decoded again.
	text := encoded.QuotedPrintable(source.Concat(rest.Split(name)...))
	for _, s := range f.embedded([]byte(text.String())) {
		for span := range text.Slice(s.start, s.end).Sources {
			f.hidden = append(f.hidden, byteRange{span.Start, span.End})
		}
	}
}

// base64Files hides the whole of each base64 file that holds a secret. That costs a reader nothing, as base64 is not
// readable anyway.
func (f *finder) base64Files() {
	text := f.file.Content
	for at := 0; at < len(text); at++ {
		first := skip(text, at, inBase64)
		if first-at < shortestKey {
			at = first
			continue
		}
		// Base64 that is wrapped continues on the next line as long as each line's length is a multiple of four.
		end := first
		for line := at; (end-line)%4 == 0 && strings.IndexAny(text[end:min(end+1, len(text))], "\r\n") == 0; {
			line = skip(text, end, oneOf(spaces))
			next := skip(text, line, inBase64)
			if next == line || strings.Trim(lineFrom(text, next), "= "+quotes) != "" {
				break
			}
			end = next
		}
		if data, err := base64.RawStdEncoding.DecodeString(strings.Join(strings.Fields(text[at:end]), "")); err == nil && len(f.embedded(data)) > 0 {
			f.hidden = append(f.hidden, byteRange{at, end})
		}
		at = end
	}
}

func (f *finder) dataURLs() {
	text := f.file.Content
	if !strings.Contains(text, "data:") {
		return
	}
	for _, match := range dataURL.FindAllStringSubmatchIndex(text, -1) {
		payload := byteRange{match[2], match[3]}
		data, err := url.PathUnescape(payload.of(text))
		if err != nil || data == payload.of(text) {
			continue
		}
		// offsets holds where each decoded byte is written.
		var offsets []int
		for at := payload.start; at < payload.end; at++ {
			if offsets = append(offsets, at); text[at] == '%' {
				at += len("00")
			}
		}
		offsets = append(offsets, payload.end)
		for _, s := range f.embedded([]byte(data)) {
			f.hidden = append(f.hidden, byteRange{offsets[min(s.start, len(data))], offsets[min(s.end, len(data))]})
		}
	}
}

// embedded notes the secrets of a decoded file, and returns where they lie in it.
func (f *finder) embedded(data []byte) []byteRange {
	if reader, err := gzip.NewReader(bytes.NewReader(data)); err == nil {
		// What a damaged stream gives before its fault is still searched.
		data, _ = io.ReadAll(io.LimitReader(reader, int64(min(source.MaxFileSize, *f.budget))))
	}
	if *f.budget < len(data) || !utf8.Valid(data) {
		return nil
	}
	*f.budget -= len(data)
	inner := newFinder(&source.File{Content: string(data)}, f.names)
	inner.budget = f.budget
	inner.find()
	f.values, f.sources = append(f.values, inner.values...), append(f.sources, inner.sources...)
	return inner.hidden
}
