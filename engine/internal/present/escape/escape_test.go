package escape

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestLine(t *testing.T) {
	for text, want := range map[string]string{
		"plain\ttext, größer 日本 [x]": "plain\ttext, größer 日本 [x]",
		"\x1b[31mred":                `\x1b[31mred`,
		"a\r\n::error::b":            `a\r\n::error::b`,
		"\u009b2J \u202egnp":         `\u009b2J \u202egnp`,
		"bad \xff byte":              `bad \xff byte`,
		"x ##[error] ##vso[task":     `x ##\x5berror] ##vso\x5btask`,
	} {
		if got := Line(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func FuzzLine(f *testing.F) {
	f.Add("a\x1b\xff##[\u2028")
	f.Fuzz(func(t *testing.T, text string) {
		got := Line(text)
		active := strings.ContainsFunc(got, func(r rune) bool { return r != '\t' && Active(r) })
		if active || !utf8.ValidString(got) || strings.Contains(got, "##[") || Line(got) != got {
			t.Errorf("%q became %q", text, got)
		}
	})
}
