// Package systemd reads units, environment files and command lines as systemd
// 252 does, and notes what systemd would drop. A hole passes through as part of
// a word.
package systemd

import (
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// Cause says why systemd drops something.
type Cause string

// The causes.
const (
	// NoSection is a setting before the first header.
	NoSection Cause = "no-section"
	// WrongSection is a setting of [Service] under another header.
	WrongSection Cause = "wrong-section"
	// BadHeader is a line that starts with [ and is no header.
	BadHeader Cause = "header"
	// MisspeltKey is a misspelling of one of the settings that make up the command line.
	MisspeltKey Cause = "key"
	// BareVariable is NAME=value in a unit, without Environment=.
	BareVariable Cause = "bare-variable"
	// LostFlags is a line of flags that is cut off, because the line above lacks its backslash.
	LostFlags Cause = "lost-flags"
	// Swallowed is a setting that becomes part of the line above, because that ends in a backslash.
	Swallowed Cause = "swallowed"
	// SwallowedByComment is an assignment below a comment that ends in a backslash.
	SwallowedByComment Cause = "comment"
	// Unquoted is an Environment= value that lacks quotes, and so ends at its first space.
	Unquoted Cause = "unquoted"
	// PathAsVariable is a path given to Environment=, where EnvironmentFile= was meant.
	PathAsVariable Cause = "path"
	// RelativePath is an EnvironmentFile= that does not start with a slash.
	RelativePath Cause = "relative"
	// Exported is an assignment after the shell's export.
	Exported Cause = "export"
	// Marked is an assignment after a byte order mark.
	Marked Cause = "mark"
	// BadName is an assignment to something that is no variable's name.
	BadName Cause = "name"
	// BadUnset is a part of UnsetEnvironment= that is neither NAME nor NAME=value.
	BadUnset Cause = "unset"
	// UnitSetting is an Environment= line in an environment file.
	UnitSetting Cause = "unit-setting"
	// UnclosedQuote is a quote without its partner.
	UnclosedQuote Cause = "quote"
	// BadEscape is a backslash before a character that it cannot escape.
	BadEscape Cause = "escape"
	// BadSpecifier is a % before a letter or digit that stands for nothing.
	BadSpecifier Cause = "specifier"
	// BadProgram is a program that is neither an absolute path nor a plain name.
	BadProgram Cause = "program"
	// BadEncoding is text that is not UTF-8.
	BadEncoding Cause = "encoding"
)

// Fault is something that systemd drops.
type Fault struct {
	Cause Cause
	// Text is the characters to change.
	Text source.Text
	// Name is the setting or variable that is lost.
	Name string
}

// Assignment gives an environment variable its value.
type Assignment struct {
	Name, Value source.Text
}

const whitespace = " \t\n\r"

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\n' || c == '\r' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isLetter(c byte) bool { return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }

// nameLength returns the length of the variable name that s starts with.
func nameLength(s string) int {
	n := 0
	for n < len(s) && (isLetter(s[n]) || s[n] == '_' || n > 0 && isDigit(s[n])) {
		n++
	}
	return n
}

func isName(s string) bool { return s != "" && nameLength(s) == len(s) }

// isUnknown reports whether s starts with a hole, or with a ${placeholder} in
// a place where systemd expands nothing.
func isUnknown(s string) bool { return source.StartsWithHole(s) || strings.HasPrefix(s, "${") }

func trimLeft(t source.Text) source.Text {
	return t.From(t.Len() - len(strings.TrimLeft(t.String(), whitespace)))
}

func trim(t source.Text) source.Text {
	t = trimLeft(t)
	return t.Slice(0, len(strings.TrimRight(t.String(), whitespace)))
}

// firstLine returns what precedes the first line end.
func firstLine(t source.Text) source.Text {
	if end := strings.IndexAny(t.String(), "\n\r"); end >= 0 {
		return t.Slice(0, end)
	}
	return t
}
