package encoded_test

import (
	"testing"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/encoded"
)

// The results are those of Python's base64.b64decode.
func TestBase64(t *testing.T) {
	for _, c := range []struct {
		text, want string
		whole      bool
	}{
		{"YWJj", "abc", true}, {"YW\r\n Jj", "abc", true}, {"YQ==", "a", true}, {"YQ==YWJj", "a", true}, {"Y=WI=", "ab", true},
		{"'YWI='", "ab", true}, {"YWI", "ab", false}, {"YQ=", "a", false}, {"YWJjZ", "abc", false},
	} {
		if got, whole := encoded.Base64(source.Plain(c.text)); got.String() != c.want || whole != c.whole {
			t.Errorf("%q gives %q, %v", c.text, got, whole)
		}
	}
}

func TestQuotedPrintableKeepsPlaces(t *testing.T) {
	file := source.NewFile("part", []byte("a=3Db =\r\nlong=\nword =x ="))
	got := encoded.QuotedPrintable(file.Text())
	if got.String() != "a=b longword =x " || got.Slice(1, 2).Span().String() != "=3D" || got.Slice(4, 12).Span().String() != "long=\nword" {
		t.Errorf("got %q", got)
	}
}
