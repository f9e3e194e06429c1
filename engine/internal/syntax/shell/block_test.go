package shell_test

import (
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/shell"
)

func TestBlockOf(t *testing.T) {
	for script, want := range map[string]bool{
		"first; second":                              true,
		"first; if x; then y; fi; second":            true,
		"if x; then first; second; fi":               true,
		"x || exit; first; second":                   true,
		"first; x && second":                         false,
		"first; if x; then second; fi":               false,
		"if x; then first; else second; fi":          false,
		"case $x in a) first ;; b) second ;; esac":   false,
		"first; for x in $y; do second; done":        false,
		"first; f() { second; }":                     false,
		"first; if x; then exit; fi; second":         false,
		"die() { exit 1; }; first; x || die; second": false,
	} {
		file := source.NewFile("script", []byte(script))
		read := shell.Read(file.Text(), nil)
		blockOf := func(word string) int {
			at := strings.Index(script, word)
			block, found := read.BlockOf(source.Span{File: file, Start: at, End: at + len(word)})
			if !found {
				t.Fatalf("%s does not run %s", script, word)
			}
			return block
		}
		if got := blockOf("first") == blockOf("second"); got != want {
			t.Errorf("%s: same block is %t", script, got)
		}
	}
}
