package edit

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
)

const blanks = " \t"

// scanner reads a file's characters. Its methods take and return offsets.
type scanner struct {
	file *source.File
	s    string
}

func scan(span source.Span) scanner { return scanner{span.File, span.File.Content} }

func (c scanner) replace(start, end int, text string) Splice {
	return Splice{Span: source.Span{File: c.file, Start: start, End: end}, Text: text}
}

func (c scanner) insert(at int, text string) Splice { return c.replace(at, at, text) }

func (c scanner) remove(start, end int) Splice { return c.replace(start, end, "") }

// is reports whether one of some characters stands at an offset.
func (c scanner) is(at int, characters string) bool {
	return 0 <= at && at < len(c.s) && strings.IndexByte(characters, c.s[at]) >= 0
}

func (c scanner) skip(at int, characters string) int {
	for c.is(at, characters) {
		at++
	}
	return at
}

func (c scanner) skipBack(at int, characters string) int {
	for c.is(at-1, characters) {
		at--
	}
	return at
}

func (c scanner) lineStart(at int) int { return strings.LastIndexByte(c.s[:at], '\n') + 1 }

func (c scanner) nextLine(at int) int {
	if length := strings.IndexByte(c.s[at:], '\n'); length >= 0 {
		return at + length + 1
	}
	return len(c.s)
}

// lineEnd returns the offset of the line's CR or LF.
func (c scanner) lineEnd(at int) int { return max(at, c.skipBack(c.nextLine(at), "\r\n")) }

func (c scanner) column(at int) int { return at - c.lineStart(at) }

func (c scanner) indent(at int) string { return c.s[c.lineStart(at):c.skip(c.lineStart(at), blanks)] }

// newline returns the line end that is in use at an offset.
func (c scanner) newline(at int) string {
	end := c.nextLine(at)
	if !c.is(end-1, "\n") {
		end = c.lineStart(at)
	}
	if strings.HasSuffix(c.s[:end], "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// startsLine reports whether only indentation precedes an offset.
func (c scanner) startsLine(at int) bool {
	at = c.skipBack(at, blanks)
	return at == 0 || c.is(at-1, "\n")
}

// endsLine reports whether at most a comment follows an offset on its line.
func (c scanner) endsLine(at int) bool {
	next := c.skip(at, blanks)
	return next == len(c.s) || c.is(next, "\r\n") || c.startsComment(next)
}

func (c scanner) startsComment(at int) bool {
	return c.is(at, "#") && (at == 0 || c.is(at-1, " \t\n"))
}

// token returns the end of the quoted scalar that starts at an offset, or else of its character.
func (c scanner) token(at int) int {
	before := c.skipBack(at, blanks)
	if !c.is(at, `"'`) || before > 0 && !c.is(before-1, "\n:-,[{") {
		return at + 1
	}
	for end := at + 1; end < len(c.s); end++ {
		switch {
		case c.s[at] == '"' && c.s[end] == '\\', c.s[at] == '\'' && strings.HasPrefix(c.s[end:], "''"):
			end++
		case c.s[end] == c.s[at]:
			return end + 1
		}
	}
	return at + 1
}

// codeEnd returns the end of what follows an offset on its line, without a comment.
func (c scanner) codeEnd(at int) int {
	end, limit := at, c.lineEnd(at)
	for end < limit && !c.startsComment(end) {
		end = c.token(end)
	}
	return max(at, c.skipBack(min(end, limit), blanks))
}

// before returns the offset of the last character before an offset that is
// neither white space nor in a comment, or -1.
func (c scanner) before(at int) int {
	for at > 0 && c.startsLine(at) {
		if at = c.lineStart(at); at > 0 {
			at = c.codeEnd(c.lineStart(at - 1))
		}
	}
	return c.skipBack(at, blanks) - 1
}

// after is the counterpart of before. It gives the file's length if nothing follows.
func (c scanner) after(at int) int {
	for at < len(c.s) && c.endsLine(at) {
		at = c.nextLine(at)
	}
	return c.skip(at, blanks)
}

// comments returns the comments on the lines from start to end, each as a line of its own.
func (c scanner) comments(start, end int) string {
	var kept strings.Builder
	if !strings.Contains(c.s[start:end], "#") {
		return ""
	}
	for at := c.lineStart(start); at < end; at = c.nextLine(at) {
		if comment := c.skip(c.codeEnd(at), blanks); comment < end && c.startsComment(comment) {
			kept.WriteString(c.indent(at) + c.s[comment:c.nextLine(at)])
		}
	}
	return kept.String()
}

// removeLines removes the lines from start to end, but for their comments.
func (c scanner) removeLines(start, end int) Splice {
	start, end = c.lineStart(start), c.nextLine(end)
	kept := c.comments(start, end)
	if kept == "" && start > 0 && !c.is(end-1, "\n") {
		// The file has no final line end, and is not to get one.
		start -= len(c.newline(start))
	}
	return c.replace(start, end, kept)
}

var (
	statementTags = []string{"{%", "<%", "%{ ", "%{~", "%{if ", "%{for ", "%{else", "%{end"}
	templateTags  = append([]string{"{{", "{#"}, statementTags...)
)

// HasTags reports whether a text holds the syntax of a template.
func HasTags(text string) bool { return signs.ContainsAny(text, templateTags) }

// HasStatements reports whether a text may hold a template's branches or loops.
func HasStatements(text string) bool {
	return signs.ContainsAny(strings.ReplaceAll(text, "<%=", ""), statementTags)
}

func (c scanner) startsTag(at int) bool {
	return slices.ContainsFunc(templateTags, func(tag string) bool { return strings.HasPrefix(c.s[at:], tag) })
}

// unlessTemplateSyntax returns the splices, unless they would take away some of a template's syntax.
func unlessTemplateSyntax(splices ...Splice) ([]Splice, error) {
	if slices.ContainsFunc(splices, func(s Splice) bool { return HasTags(s.Span.String()) }) {
		return nil, ErrNotLiteral
	}
	return splices, nil
}
