// Package encoded decodes the texts that documents carry in base64, gzip, quoted-printable and URLs.
//
// A character that stands for itself, and an escape, keep their places. No character of base64 or gzip stands
// anywhere, so all that is decoded from those maps to the whole of the encoded text, unless a template has encoded it.
package encoded

import (
	"compress/gzip"
	"encoding/base64"
	"encoding/hex"
	"io"
	"net/url"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

const base64Alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

// IsBase64 reports whether a text has nothing but the characters of base64, on one line or several.
func IsBase64(text string) bool {
	for line := range strings.Lines(text) {
		if strings.Trim(strings.TrimSpace(line), base64Alphabet+"=") != "" {
			return false
		}
	}
	return true
}

// Base64 decodes a text as Python does, which passes over other characters and stops at the padding.
// If the last group is cut short, it returns what there is, and false.
func Base64(text source.Text) (data source.Text, whole bool) {
	digits, padding := make([]byte, 0, text.Len()), 0
	for _, c := range []byte(text.String()) {
		if strings.IndexByte(base64Alphabet, c) >= 0 {
			digits, padding = append(digits, c), 0
		} else if c == '=' && len(digits)%4 >= 2 {
			if padding++; (len(digits)+padding)%4 == 0 {
				break
			}
		}
	}
	decoded, _ := base64.RawStdEncoding.AppendDecode(nil, digits) // only a lone last digit is refused
	return text.Decoded(string(decoded)), (len(digits)+padding)%4 == 0
}

// IsGzip reports whether some data starts as gzip does.
func IsGzip(data string) bool { return strings.HasPrefix(data, "\x1f\x8b\x08") }

// Gunzip unpacks up to some number of bytes. Of damaged data it returns what precedes the damage, and false.
func Gunzip(data source.Text, most int) (text source.Text, sound bool) {
	reader, err := gzip.NewReader(strings.NewReader(data.String()))
	if err != nil {
		return source.Text{}, false
	}
	unpacked, err := io.ReadAll(io.LimitReader(reader, int64(most)))
	return data.Decoded(string(unpacked)), err == nil
}

// QuotedPrintable decodes the body of a MIME part. An = that starts no escape stands for itself, as it does to Python.
func QuotedPrintable(text source.Text) source.Text {
	var b source.Builder
	for {
		before, after, escaped := text.Cut("=")
		if b.Write(before); !escaped {
			return b.Text()
		}
		switch character, err := hex.DecodeString(after.String()[:min(after.Len(), 2)]); {
		case strings.HasPrefix(after.String(), "\n"), strings.HasPrefix(after.String(), "\r"):
			_, text, _ = after.Cut("\n")
		case err == nil && len(character) == 1:
			b.WriteFor(string(character), text.Slice(before.Len(), before.Len()+len("=00")))
			text = after.From(2)
		case after.Len() == 0:
			return b.Text()
		default:
			b.Write(text.Slice(before.Len(), before.Len()+1))
			text = after
		}
	}
}

// IsDataURL reports whether a URL holds its file, and does not only name it.
func IsDataURL(text string) bool {
	return strings.HasPrefix(text, "data:") && strings.Contains(text, ",")
}

// DataURL decodes a URL such as data:,a%20b, and reports whether it is valid.
func DataURL(text source.Text) (source.Text, bool) {
	mediaType, data, _ := text.Cut(",")
	written := data
	var b source.Builder
	for {
		before, after, escaped := data.Cut("%")
		if b.Write(before); !escaped {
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
	if !strings.HasSuffix(mediaType.String(), ";base64") {
		if plain, made := written.Original(); made && plain.String() == b.Text().String() {
			return plain, true
		}
		return b.Text(), true
	}
	decoded, whole := Base64(b.Text())
	return decoded, whole && IsBase64(b.Text().String())
}
