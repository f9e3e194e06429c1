package step

import (
	_ "embed"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// containerdDefault has the lines that containerd config default prints for the daemon's socket and the CRI plugin, as
// they are indented, since steps look for them. Source: the output of containerd 1.6.20. Its first line is kubevet's.
//
//go:embed printed/containerd.toml
var containerdDefault string

// Printed returns what a command prints, if that is a default configuration which kubevet knows. All of it maps to the command.
func Printed(words []source.Text) (source.Text, bool) {
	name, args := program(words)
	if name != "containerd" || len(args) != 2 || args[0].String() != "config" || args[1].String() != "default" {
		return source.Text{}, false
	}
	at := words[len(words)-len(args)-1].Span()
	if last := args[1].Span(); last.File == at.File {
		at.End = max(at.End, last.End)
	}
	return source.Mapped(containerdDefault, at), true
}

// PrintedAt returns the place of the command whose output a file started as, or nowhere.
func PrintedAt(text source.Text) source.Span {
	mark, _, _ := strings.Cut(containerdDefault, "\n")
	at := strings.Index(text.String(), mark)
	if at < 0 {
		return source.Span{}
	}
	return text.Slice(at, at+len(mark)).Span()
}
