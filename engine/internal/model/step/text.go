package step

import (
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

var newline = source.Plain("\n")

// linesOf splits a text after each line end.
func linesOf(text source.Text) (lines []source.Text) {
	at := 0
	for line := range strings.Lines(text.String()) {
		lines, at = append(lines, text.Slice(at, at+len(line))), at+len(line)
	}
	return lines
}

// terminated adds a line end to a text that lacks one.
func terminated(text source.Text) source.Text {
	if strings.HasSuffix(text.String(), "\n") {
		return text
	}
	return source.Concat(text, newline)
}

// chomped takes the line end off a line.
func chomped(line source.Text) source.Text {
	return line.Slice(0, len(strings.TrimSuffix(line.String(), "\n")))
}

// withUnixLines drops the carriage return of each CRLF, as Python does when it reads a text file.
func withUnixLines(text source.Text) source.Text {
	if !strings.Contains(text.String(), "\r\n") {
		return text
	}
	return source.Join(text.Split("\r\n"), "\n")
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }
