package command

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/placeholder"
	"github.com/kubevet/kubevet/engine/internal/source"
)

// ScriptError says why a script was not read to its end. That is a fault only if a real
// shell stumbles there too. Runnable says that bash or a plainer shell surely gets the script.
func ScriptError(err *source.Error, script source.Text, runnable bool) *source.Error {
	if err.IsFault() && runnable && shellRefuses(err, script) {
		return &source.Error{Span: err.Span, Message: "the shell cannot parse this script: " + err.Message}
	}
	return &source.Error{Span: err.Span, Message: "the shell script cannot be followed: " + err.Message, Limit: err.Limit, Unevaluated: !err.Limit}
}

var (
	// unbalanced matches the faults that every shell finds as it parses. Others, such as
	// those in arithmetic or in ${...}, bash finds only if it runs the line.
	unbalanced = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("without closing quote [`\"]*['\"]|reached EOF without matching|can only be used (in|to)|can only immediately follow|must end with|" +
			"(\\b(then|do|else|in)|\\b(if|elif|while|until|for|case) [^`]*|&&|\\|)` must be followed by")
	})
	unclosedHeredoc = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("^unclosed here-document `(.+)`$") })
)

// shellRefuses reports whether a real shell stumbles where the parser does, whatever a template fills in.
func shellRefuses(err *source.Error, script source.Text) bool {
	if count, _ := placeholder.ControlFlow(script); count > 0 || err.Span.IsZero() {
		return false
	}
	if match := unclosedHeredoc().FindStringSubmatch(err.Message); match != nil {
		// bash ends one at the end of the file, which does no harm unless it was meant to end before.
		return slices.ContainsFunc(strings.Split(script.String(), "\n"), func(line string) bool { return strings.TrimSpace(line) == match[1] })
	}
	number, _ := err.Span.File.Position(err.Span.Start)
	line := err.Span.File.Line(number).String()
	// A placeholder such as <token> reads as a redirection.
	return unbalanced().MatchString(err.Message) && (!strings.Contains(line, "<") || strings.Contains(line, "<<") || !strings.Contains(line, ">"))
}
