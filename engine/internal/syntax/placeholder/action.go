package placeholder

import (
	"cmp"
	"strings"
)

// action reads what starts with a brace: {{ x }}, {% x %} or {x}.
func (s *scanner) action(at int, rest string) token {
	if found := s.comment(at, rest); found.treatment == fill {
		return found
	}
	if found := first(enclosed(rest, "{{{", "}}}", isNotBlank), doubleBraced(rest)); found.treatment == fill {
		found.name = cmp.Or(string(roleOf(found.name)), found.name)
		return found
	}
	if found := enclosed(rest, "{%", "%}", isNotBlank); found.treatment == fill {
		return hole(found.length, string(cmp.Or(roleOf(found.name), other)))
	}
	return enclosed(rest, "{", "}", func(name string) bool { return isPath(name) && (s.syntax != Shell || isUpper(name)) })
}

// comment reads {{/* x */}}, which may be as long as a licence.
func (s *scanner) comment(at int, rest string) token {
	after, ok := strings.CutPrefix(rest, "{{")
	if !ok || s.unclosedComment || !strings.HasPrefix(strings.TrimLeft(after, "- "), "/*") {
		return token{}
	}
	_, tail, _ := strings.Cut(s.text[at:], "*/")
	_, tail, closed := strings.Cut(tail, "}}")
	if s.unclosedComment = !closed; !closed {
		return token{}
	}
	return hole(len(s.text)-at-len(tail), "comment")
}

// doubleBraced reads {{ x }}. An action that writes two braces starts a
// placeholder for the next tool, as in {{"{{"}} x {{"}}"}}, and all of that is one hole.
func doubleBraced(rest string) token {
	length := actionLength(rest)
	if length == 0 {
		return token{}
	}
	name := strings.TrimSpace(rest[len("{{") : length-len("}}")])
	if strings.Trim(name, "-\"'` ") != "{{" {
		return hole(length, name)
	}
	end := strings.Index(rest[length:], "}}")
	if end < 0 {
		return hole(length, name)
	}
	name, _, escaped := strings.Cut(rest[length:length+end], "{{")
	if escaped {
		end = len(name) + max(actionLength(rest[length+len(name):])-len("}}"), 0)
	}
	return hole(length+end+len("}}"), strings.TrimSpace(name))
}

// actionLength finds the braces that close an action, passing over those in its strings.
func actionLength(rest string) int {
	if !strings.HasPrefix(rest, "{{") {
		return 0
	}
	for at := len("{{"); at < len(rest); at++ {
		switch c := rest[at]; {
		case c == '"' || c == '\'' || c == '`':
			line, _, _ := strings.Cut(rest[at+1:], "\n")
			if end := strings.IndexByte(line, c); end >= 0 && strings.Contains(rest[at+1+end:], "}}") {
				at += 1 + end
			}
		case strings.HasPrefix(rest[at:], "}}") && isNotBlank(rest[len("{{"):at]):
			return at + len("}}")
		}
	}
	return 0
}
