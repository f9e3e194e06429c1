package suppress

import (
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// statementEnd returns the index of the last line of the statement that starts on a line. If the line is within a
// continued statement, only that line is covered.
func statementEnd(lines []source.Text, first int, within bool) int {
	text := strings.TrimSpace(lines[first].String())
	switch {
	case within:
		return first
	case strings.HasSuffix(text, `\`):
		return backslashEnd(lines, first)
	case opensQuote(text):
		return quoteEnd(lines, first)
	case strings.HasSuffix(text, ":"):
		return first // a key does not speak for the whole map below it
	}
	return indentedEnd(lines, first)
}

// backslashEnd follows continuations, which skip comments as systemd's do.
func backslashEnd(lines []source.Text, last int) int {
	for last+1 < len(lines) {
		last++
		if text := strings.TrimSpace(lines[last].String()); !isComment(text) && !strings.HasSuffix(text, `\`) {
			break
		}
	}
	return last
}

// opensQuote reports whether a line is an assignment whose quoted value goes on.
func opensQuote(text string) bool {
	_, value, _ := strings.Cut(text, "=")
	return value != "" && strings.ContainsAny(value[:1], `"'`) && quotes(value, value[:1])%2 == 1
}

func quoteEnd(lines []source.Text, first int) int {
	_, value, _ := strings.Cut(lines[first].String(), "=")
	for last := first + 1; last < len(lines); last++ {
		if quotes(lines[last].String(), value[:1]) > 0 {
			return last
		}
	}
	return first
}

func quotes(text, quote string) int {
	return strings.Count(text, quote) - strings.Count(text, `\`+quote)
}

// indentedEnd takes in the deeper lines: a block scalar, a folded value, a
// list in brackets, or the rest of a list item such as "- name: x".
func indentedEnd(lines []source.Text, first int) int {
	last, depth := first, indent(lines[first].String())
	for i := first + 1; i < len(lines); i++ {
		line := lines[i].String()
		if strings.TrimSpace(line) == "" {
			continue
		}
		if indent(line) <= depth {
			break
		}
		last = i
	}
	return last
}

func indent(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
