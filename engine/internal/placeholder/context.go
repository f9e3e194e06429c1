package placeholder

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A find is a token that changes the text, with its place.
type find struct {
	token
	at int
	// commented says that it stands in a comment.
	commented bool
}

func (f find) end() int { return f.at + f.length }

// finds lists the placeholders and statements of the text. What stands in a
// comment is left out, unless it is a template's real control flow.
func (s *scanner) finds() []find {
	var finds []find
	commentEnd := 0
	for at := 0; at < len(s.text); {
		found := find{token: s.at(at), at: at}
		found.commented = at < commentEnd && found.end() <= commentEnd
		switch {
		case found.treatment == keep && at >= commentEnd && s.startsComment(at):
			commentEnd = s.lineEnd(at)
		case found.treatment == keep, found.commented && !found.isStatement():
		case found.isStatement() && s.inFormatOption(at):
			found.name = "format"
			finds = append(finds, found)
		default:
			finds = append(finds, found)
		}
		at += max(found.length, 1)
	}
	if s.isTemplate(finds) {
		return finds
	}
	return slices.DeleteFunc(finds, func(f find) bool { return f.commented })
}

// isTemplate reports whether the text has control flow that a tool evaluates.
// Some templates keep all of theirs in comments, so as to stay valid YAML. Each
// statement then has a comment to itself, and there is content between them.
func (s *scanner) isTemplate(finds []find) bool {
	previous := -1
	for _, f := range finds {
		switch {
		case !f.isStatement():
		case !f.commented:
			return true
		case strings.Trim(s.lineBefore(f.at), "#; \t") != "":
		case previous >= 0 && hasContent(s.text[previous:f.at]):
			return true
		default:
			previous = s.lineEnd(f.end())
		}
	}
	return false
}

func hasContent(lines string) bool {
	for line := range strings.Lines(lines) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' && line[0] != ';' {
			return true
		}
	}
	return false
}

func (s *scanner) startsComment(at int) bool {
	if c := s.text[at]; c != '#' && (c != ';' || s.syntax != Service) || strings.IndexByte(" \t\r\n", s.before(at)) < 0 {
		return false
	}
	before := s.lineBefore(at)
	// systemd has no comments at the end of a line.
	return strings.TrimSpace(before) == "" || s.syntax != Service && len(before) < maxLength && !endsInQuotes(before)
}

var formatOption = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(--format|template|(inspect|info|version) (.* )?-f)[= ]+["']`)
})

// inFormatOption reports whether a statement is a part of the Go template by which docker or kubectl prints its output.
func (s *scanner) inFormatOption(at int) bool {
	before := s.lineBefore(at)
	return endsInQuotes(before) && formatOption().MatchString(before)
}

func endsInQuotes(line string) bool {
	single, double := strings.Count(line, "'"), strings.Count(line, `"`)-strings.Count(line, `\"`)
	return single%2 == 1 || double%2 == 1
}

// lineBefore returns what precedes an offset on its line, or the last maxLength bytes of that.
func (s *scanner) lineBefore(at int) string {
	before := s.text[max(0, at-maxLength):at]
	return before[strings.LastIndexAny(before, "\r\n")+1:]
}

func (s *scanner) lineEnd(at int) int {
	if length := strings.IndexAny(s.text[at:], "\r\n"); length >= 0 {
		return at + length
	}
	return len(s.text)
}
