package placeholder

import (
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// maxLength is how many bytes are searched for a placeholder's end.
const maxLength = 500

type treatment uint8

const (
	keep treatment = iota
	fill           // put a hole in its place
	drop           // leave it out
)

// A token is what stands at an offset. The zero token is one ordinary byte.
type token struct {
	treatment treatment
	length    int
	name      string
	// guessed says that the token could also be a literal value. See [source.Guess].
	guessed bool
}

func hole(length int, name string) token { return token{treatment: fill, length: length, name: name} }

type scanner struct {
	text   string
	syntax Syntax
	// isMarker may be nil.
	isMarker func(word string) bool
	// assigned holds the variables that a unit or env file sets, once they are needed.
	assigned map[string]bool
	// unclosedComment saves searching again for the end of a comment.
	unclosedComment bool
}

func (s *scanner) at(at int) token {
	rest := s.text[at:min(len(s.text), at+maxLength)]
	switch c := rest[0]; {
	case isWordByte(c):
		return s.word(at)
	case c == '$':
		return s.dollar(rest)
	case c == '{':
		return s.action(at, rest)
	case c == '%':
		return s.percent(at, rest)
	case c == '<':
		return s.angle(at, rest)
	case c == '#':
		return s.hash(at, rest)
	case c == '@':
		return first(enclosed(rest, "@@", "@@", isName), enclosed(rest, "@", "@", isName))
	case c == '(' && s.syntax == Data:
		return enclosed(rest, "((", "))", isPath)
	case c == '[' && s.syntax == Data:
		return s.bracket(at, rest)
	case (c == '.' || c == '*' || strings.HasPrefix(rest, "…")) && s.syntax == Data:
		return s.omission(at, rest)
	case source.StartsWithHole(rest):
		_, end := source.FindHole(rest)
		return token{length: end}
	}
	return token{}
}

// dollar reads $X, ${X}, $${X} and $(X).
func (s *scanner) dollar(rest string) token {
	switch {
	case strings.HasPrefix(rest, "$${") && s.syntax == Shell:
		// Terraform and clusterctl turn it into ${X}, for the shell.
		return token{treatment: drop, length: 1}
	case strings.HasPrefix(rest, "$$") && !strings.HasPrefix(rest, "$$$"):
		found := s.dollar(rest[1:])
		found.length++
		return found
	case strings.HasPrefix(rest, "${"):
		return s.braced(rest)
	case strings.HasPrefix(rest, "$(") && s.syntax == Data:
		// A name in lower case, as in $(hostname), is a command substitution that nothing will run here, not a
		// placeholder.
		return enclosed(rest, "$(", ")", func(name string) bool { return isName(name) && name != strings.ToLower(name) })
	}
	name := leadingWord(rest[1:])
	if s.syntax != Data || !isName(name) {
		return token{length: 1 + len(name)}
	}
	return hole(1+len(name), name)
}

func (s *scanner) braced(rest string) token {
	length := balanced(rest)
	if length == 0 {
		return token{}
	}
	inner := strings.TrimSpace(rest[2 : length-1])
	name := leadingWord(inner)
	operator := inner[len(name):]
	expression := operator != "" && strings.IndexByte(".({ ", operator[0]) >= 0 || len(inner) != length-3
	switch {
	case s.syntax == Shell && !expression:
		return token{length: length}
	case s.syntax == Service && !expression && (operator == "" || strings.HasPrefix(operator, ":-")):
		return token{length: length}
	case expression || name == "" || strings.HasPrefix(operator, "["):
		return hole(length, inner)
	}
	return hole(length, name)
}

// balanced returns the length of ${...} with the braces nested in it, or 0.
func balanced(rest string) int {
	depth := 0
	for at := 1; at < len(rest); at++ {
		switch rest[at] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return at + 1
			}
		case '\n':
			// Only a call, such as Terraform's indent(), runs over several lines.
			if !strings.Contains(rest[:at], "(") {
				return 0
			}
		}
	}
	return 0
}

// percent reads Terraform's %{ if }, %X% and the verbs of printf.
func (s *scanner) percent(at int, rest string) token {
	if found := enclosed(rest, "%{", "}", isNotBlank); found.treatment == fill {
		switch leadingWord(strings.TrimLeft(found.name, "~ ")) {
		case "if", "else", "endif", "for", "endfor":
			return hole(found.length, string(roleOf(found.name)))
		}
		if s.syntax != Shell {
			return found
		}
	}
	// Two letters between percent signs may be systemd's specifiers, and a letter and an underscore a verb of printf.
	named := func(name string) bool {
		return isUpper(name) && len(name) > 2 || isName(name) && len(name) > 3 && name[1] != '_'
	}
	found := first(enclosed(rest, "%%", "%%", isName), enclosed(rest, "%", "%", named), enclosed(rest, "%(", ")s", isName))
	if verb := leadingWord(rest[1:]); found.treatment == keep && s.syntax == Data && len(verb) == 1 && strings.ContainsAny(verb, "sdvq") && !inFormatCall(rest) {
		return hole(2, "argument"+strconv.Itoa(at))
	}
	return found
}

// inFormatCall reports whether the string that rest starts in is given to CEL's format(), whose verbs are its own.
func inFormatCall(rest string) bool {
	end := strings.IndexAny(rest, "'\"\n")
	return end >= 0 && strings.HasPrefix(strings.TrimLeft(rest[end:], "'\" \r\n"), ".format(")
}

// angle reads ERB's tags and <a-name>.
func (s *scanner) angle(at int, rest string) token {
	if found := enclosed(rest, "<%=", "%>", isNotBlank); found.treatment == fill {
		return found
	}
	if found := enclosed(rest, "<%", "%>", isNotBlank); found.treatment == fill {
		return hole(found.length, string(other))
	}
	if s.syntax == Shell && s.before(at) != '=' {
		return token{}
	}
	return first(enclosed(rest, "<<", ">>", isPhrase), enclosed(rest, "<", ">", isPhrase))
}

// bracket reads [[ x ]], and a phrase in brackets where it cannot be a list.
func (s *scanner) bracket(at int, rest string) token {
	if found := enclosed(rest, "[[ ", " ]]", isPath); found.treatment == fill || strings.IndexByte(`"'=`, s.before(at)) < 0 {
		return found
	}
	return enclosed(rest, "[", "]", isPhrase)
}

// omission reads the dots or stars that stand for text left out. At the start of a line, three dots are YAML's end of
// document instead.
func (s *scanner) omission(at int, rest string) token {
	length := len(rest) - len(strings.TrimLeft(rest, ".*…"))
	if length < len("...") || s.before(at) == '\n' || strings.Contains(rest[:length], ".*") || strings.Contains(rest[:length], "*.") {
		return token{length: length}
	}
	return hole(length, "omitted")
}

// hash reads ##X##, #{x}, makejinja's #{ x | f }# and the annotations of ytt.
func (s *scanner) hash(at int, rest string) token {
	found := first(enclosed(rest, "##", "##", isUpper), enclosed(rest, "#{", "}#", isExpression), enclosed(rest, "#{", "}", isPath))
	annotation := s.syntax == Data && strings.HasPrefix(rest, "#@")
	if found.treatment == keep && !annotation {
		return token{}
	}
	line, _, _ := strings.Cut(rest, "\n")
	line = strings.TrimRight(line, " \t\r")
	before := strings.TrimRight(s.text[max(0, at-maxLength):at], " \t")
	startsLine := before == "" || strings.HasSuffix(before, "\n")
	switch {
	case !annotation && startsLine && found.length < len(line):
		return token{} // a comment with a heading
	case !annotation:
		return found
	case strings.HasSuffix(before, ":") || strings.HasSuffix(before, "-"):
		return hole(len(line), strings.TrimSpace(line[2:]))
	}
	switch leadingWord(strings.TrimSpace(line[2:])) {
	case "if", "for", "def", "overlay", "yaml":
		return hole(len(line), string(other))
	}
	return token{}
}

func isExpression(text string) bool { return isNotBlank(text) && !strings.ContainsAny(text, "\n#") }

func (s *scanner) before(at int) byte {
	if at == 0 {
		return '\n'
	}
	return s.text[at-1]
}

// enclosed reads a name between two delimiters.
func enclosed(rest, opener, closer string, valid func(string) bool) token {
	after, ok := strings.CutPrefix(rest, opener)
	if !ok {
		return token{}
	}
	inner, _, ok := strings.Cut(after, closer)
	if !ok || !valid(inner) {
		return token{}
	}
	return hole(len(opener)+len(inner)+len(closer), strings.TrimSpace(inner))
}

func first(tokens ...token) token {
	for _, found := range tokens {
		if found.treatment != keep {
			return found
		}
	}
	return token{}
}
