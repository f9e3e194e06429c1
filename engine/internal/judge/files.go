package judge

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/rules"
)

// WholeFile is the place of a finding about a file that was not read.
func WholeFile(path string) source.Span { return source.Span{File: &source.File{Path: path}} }

// Malformed is the finding for a text that does not parse.
func Malformed(span source.Span, severity rules.Level, reason string) Finding {
	first, size := utf8.DecodeRuneInString(reason)
	return Finding{Rule: SyntaxError, Severity: severity, Span: span, Message: withFullStop(string(unicode.ToUpper(first)) + reason[size:])}
}

// Unbuilt is the finding for a fault in a kustomization.
func Unbuilt(span source.Span, severity rules.Level, reason string) Finding {
	return Finding{Rule: KustomizeBuild, Severity: severity, Span: span, Message: withFullStop(reason)}
}

// Unchecked is the finding for a text that is past a limit, or on which kubevet failed. It fails the run.
func Unchecked(span source.Span, reason string) Finding {
	return Finding{Rule: UncheckedFile, Severity: rules.Error, Span: span, Message: "This file was not checked: " + withFullStop(reason)}
}

// Unevaluated is the finding for a text that depends on something that kubevet does not evaluate. Nothing need be wrong with it.
func Unevaluated(span source.Span, reason string) Finding {
	finding := Unchecked(span, reason)
	finding.Severity = rules.Warning
	return finding
}

// Unread is the finding for a text that could not be read, for any of those reasons.
func Unread(err *source.Error) Finding {
	switch {
	case err.Limit:
		return Unchecked(err.Span, err.Message)
	case err.Unevaluated:
		return Unevaluated(err.Span, err.Message)
	}
	return Malformed(err.Span, rules.Error, err.Message)
}

func withFullStop(text string) string { return strings.TrimSuffix(source.Display(text), ".") + "." }
