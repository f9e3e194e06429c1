package placeholder

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A match is a token that [Replacer.Replace] fills or drops, with its offset.
type match struct {
	token
	at int
	// commented says that it stands in a comment.
	commented bool
}

func (f match) end() int { return f.at + f.length }

// matches lists the placeholders and statements of the text. What stands in a
// comment is left out, unless it is a template's real control flow.
func (s *scanner) matches() []match {
	var matches []match
	commentEnd := 0
	for at := 0; at < len(s.text); {
		found := match{token: s.at(at), at: at}
		found.commented = at < commentEnd && found.end() <= commentEnd
		switch {
		case found.treatment == keep && at >= commentEnd && s.startsComment(at):
			commentEnd = s.lineEnd(at)
		case found.treatment == keep, found.commented && !found.isStatement():
		case found.isStatement() && s.inFormatOption(at):
			found.name = "format"
			matches = append(matches, found)
		default:
			matches = append(matches, found)
		}
		at += max(found.length, 1)
	}
	if matches = s.withQuotedBlocksAsHoles(matches); s.isTemplate(matches) {
		return matches
	}
	return slices.DeleteFunc(matches, func(f match) bool { return f.commented })
}

// withQuotedBlocksAsHoles collapses a template block into one hole if it lies within a quoted value and holds no flags.
// Such a block makes that value unknown, but cannot affect the rest of the document.
func (s *scanner) withQuotedBlocksAsHoles(matches []match) []match {
	if s.syntax != Data {
		return matches
	}
	var kept []match
	// open holds the indexes in kept of the statements whose blocks have not ended.
	var open []int
	for _, f := range matches {
		switch kept = append(kept, f); {
		case role(f.name) == opens:
			open = append(open, len(kept)-1)
		case role(f.name) == closes && len(open) > 0:
			first := open[len(open)-1]
			open = open[:len(open)-1]
			if start := kept[first]; f.end()-start.at < maxLength && s.isQuotedValue(start.at, f.end()) {
				start.token = hole(f.end()-start.at, "block")
				kept = append(kept[:first], start)
			}
		}
	}
	return kept
}

func (s *scanner) isQuotedValue(start, end int) bool {
	block := s.text[start:end]
	return !strings.Contains(block, "\n") && !strings.Contains(block, `\n`) && !strings.Contains(block, "--") &&
		endsInQuotes(s.lineBefore(start)) && endsInQuotes(s.lineBefore(end))
}

// isTemplate reports whether the text has control flow that a tool evaluates. Some templates keep all their statements
// in comments, so as to stay valid YAML. They are recognised by statements that each have a comment line to themselves,
// with real content between them.
func (s *scanner) isTemplate(matches []match) bool {
	previous := -1
	for _, f := range matches {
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
