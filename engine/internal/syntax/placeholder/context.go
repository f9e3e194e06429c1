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
	if finds = s.withQuotedBlocksAsHoles(finds); s.isTemplate(finds) {
		return finds
	}
	return slices.DeleteFunc(finds, func(f find) bool { return f.commented })
}

// withQuotedBlocksAsHoles makes one hole of each block that lies within a quoted value
// and holds no flags. It leaves that value unknown, and has no say in the rest of the document.
func (s *scanner) withQuotedBlocksAsHoles(finds []find) []find {
	if s.syntax != Data {
		return finds
	}
	var kept []find
	// open holds the indexes in kept of the statements whose blocks have not ended.
	var open []int
	for _, f := range finds {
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
