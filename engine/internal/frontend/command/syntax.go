package command

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/placeholder"
)

// ScriptError says why a script was not read to its end. That is a fault only if a real
// shell stumbles there too. Runnable says that bash or a plainer shell surely gets the script.
func ScriptError(err *source.Error, script source.Text, runnable bool) *source.Error {
	if err.IsFault() && runnable && shellRefuses(err, script) {
		return &source.Error{Span: err.Span, Message: "the shell cannot parse this script: " + err.Message}
	}
	return &source.Error{Span: err.Span, Message: "the shell script cannot be followed: " + err.Message, Limit: err.Limit, Unevaluated: !err.Limit}
}

// certainFaults are parts of the parser's messages for what every shell finds as it parses.
// Other faults, such as those in arithmetic or in ${...}, bash finds only if it runs the line.
var certainFaults = []string{
	"without closing quote", "reached EOF without matching", "can only be used", "can only immediately follow", "must end with",
	"must be followed by a statement", "must be followed by a word", "must be followed by `", "can only contain words", "case patterns",
}

// shellRefuses reports whether a real shell stumbles where the parser does, whatever a template fills in.
func shellRefuses(err *source.Error, script source.Text) bool {
	if count, _ := placeholder.ControlFlow(script); count > 0 || err.Span.IsZero() {
		return false
	}
	number, before := err.Span.File.Position(err.Span.Start)
	line := err.Span.File.Line(number).String()
	// A placeholder such as <token> reads as a redirection, and a shell never gets to what follows its exit.
	if anglePlaceholder().MatchString(line) || finalExit().MatchString(err.Span.File.Content[:err.Span.Start-len(before)]) {
		return false
	}
	if delimiter, unclosed := strings.CutPrefix(err.Message, "unclosed here-document "); unclosed {
		// bash ends one at the end of the script, which does no harm unless it was meant to end before.
		body := script.String()[max(strings.LastIndex(script.String(), "<<"), 0):]
		return slices.ContainsFunc(strings.Split(body, "\n"), func(line string) bool { return strings.TrimSpace(line) == strings.Trim(delimiter, "`") })
	}
	return slices.ContainsFunc(certainFaults, func(fault string) bool { return strings.Contains(err.Message, fault) })
}

var (
	anglePlaceholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<[A-Za-z][^<>]*[^<> ]>`) })
	finalExit        = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^exit( \S+)?\s*$`) })
)
