package excerpt

import (
	"slices"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/present/secret"
)

// marked returns the span between « and ».
func marked(content string) (*Maker, source.Span) {
	before, rest, _ := strings.Cut(content, "«")
	text, after, _ := strings.Cut(rest, "»")
	file := source.NewFile("f", []byte(before+text+after))
	span := source.Span{File: file, Start: len(before), End: len(before) + len(text)}
	return NewMaker(secret.NewMasker([]*source.File{file}, nil)), span
}

func TestExcerpts(t *testing.T) {
	long := strings.Repeat("é", 3000)
	tests := []struct {
		content, snippet string
		line, column     int
	}{
		{"a\r\n日本: «x» y\r\nb", "日本: «x» y", 2, 5},
		{"k: «one\r\n two»", "k: «one»", 1, 4},
		{"«»", "«»", 1, 1},
		{"--token=abc «--x» --password=def", "--token=*** «--x» --password=***", 1, 13},
		{"unlock plum; kubelet «--x» && unlock pear", "...; kubelet «--x» && ...", 1, 22},
		{"token: a«b»c", "token: «***»", 1, 9},
		{"«export» STORE=plum ARGS=--v=2 DIR=/var/lib/a # was pear", "«export» STORE=*** ARGS=--v=2 DIR=/var/lib/a # ...", 1, 1},
		{"NODE=«one» --x=Plum4417 --y=100Mi", "NODE=«one» --x=*** --y=100Mi", 1, 6},
		{"\x1b ##«[a]»", `\x1b ##«\x5ba]»`, 1, 5},
		{long + "\n" + long + "«x»" + long, "..." + long[:maxContext] + "«x»" + long[:maxContext] + "...", 2, 3001},
		{"«" + long + "» y", "«" + long[:maxText] + "...»", 1, 1},
	}
	for _, test := range tests {
		maker, span := marked(test.content)
		before, text, after := maker.Snippet(span)
		line, column := maker.Position(span.File, span.Start)
		if got := before + "«" + text + "»" + after; got != test.snippet || line != test.line || column != test.column {
			t.Errorf("got %q at %d:%d, want %q at %d:%d", got, line, column, test.snippet, test.line, test.column)
		}
	}
}

// The values are those that GitHub's upload action gives.
func TestLineHashes(t *testing.T) {
	for content, want := range map[string][]string{
		"":                     {"c129715d7a2bc9a3:1"},
		"a\r\nb\r\n\tc\r\n  d": {"271789c17abda88f:1", "54703d4cd895b18:1", "180aee12dab6264:1", "a23a3dc5e078b07b:1"},
	} {
		if got := lineHashes(content); !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", content, got, want)
		}
	}
}

func TestLineHashKeepsSecrets(t *testing.T) {
	one, a := marked("«a»: 1\npassword: one")
	two, b := marked("«a»: 1\npassword: another")
	if one.LineHash(a.File, 1) != two.LineHash(b.File, 1) {
		t.Error("the hash depends on a password")
	}
}
