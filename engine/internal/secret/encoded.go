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

	"github.com/kubevet/kubevet/engine/internal/source"
)

var dataURL = regexp.MustCompile(`data:[\w/;=+.-]*,([^\s"]+)`)

// encoded reads the files that lie in this one as base64 or as data URLs, since messages quote them decoded.
// One that holds a secret is hidden whole.
func (f *finder) encoded() {
	text := f.file.Content
	for at := 0; at < len(text); at++ {
		first := skip(text, at, inBase64)
		if first-at < shortestKey {
			at = first
			continue
		}
		// Wrapped text goes on while its lines are whole groups of four.
		end := first
		for line := at; (end-line)%4 == 0 && strings.IndexAny(text[end:min(end+1, len(text))], "\r\n") == 0; {
			line = skip(text, end, oneOf(spaces))
			next := skip(text, line, inBase64)
			if next == line || strings.Trim(restOf(text, next), "= "+quotes) != "" {
				break
			}
			end = next
		}
		if data, err := base64.RawStdEncoding.DecodeString(strings.Join(strings.Fields(text[at:end]), "")); err == nil {
			f.embedded(data, stretch{at, end})
		}
		at = end
	}
	if !strings.Contains(text, "data:") {
		return
	}
	for _, match := range dataURL.FindAllStringSubmatchIndex(text, -1) {
		payload := stretch{match[2], match[3]}
		if data, err := url.PathUnescape(payload.of(text)); err == nil && data != payload.of(text) {
			f.embedded([]byte(data), payload)
		}
	}
}

func (f *finder) embedded(data []byte, encoded stretch) {
	if reader, err := gzip.NewReader(bytes.NewReader(data)); err == nil {
		// What a damaged stream gives before its fault is still searched.
		data, _ = io.ReadAll(io.LimitReader(reader, int64(min(source.MaxFileSize, *f.budget))))
	}
	if *f.budget < len(data) || !utf8.Valid(data) {
		return
	}
	*f.budget -= len(data)
	inner := newFinder(source.NewFile("", data), f.flows)
	inner.budget = f.budget
	if inner.find(); len(inner.hidden) > 0 {
		f.hidden = append(f.hidden, encoded)
		f.values, f.sources = append(f.values, inner.values...), append(f.sources, inner.sources...)
		for _, s := range inner.hidden {
			f.fragments = append(f.fragments, s.of(inner.file.Content))
		}
	}
}
