package placeholder

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// replacing matches what stands before the pattern in sed's s command, and in a call or option that replaces text.
var replacing = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\bs[/|#@,~!%:+;=?^][^/|#@,~!%+;]*|(?i:replace|regexp?|\bg?sub)\w*(\W{1,6}|\(\w[\w.()"'/ -]*, *\W{1,3})|\$\{\w+//?)$`)
})

// Substituted yields the bare names that a file of any language supplies values for: those in the pattern of a
// substitution, as in sed s/NODE_IP/.../, and those that it assigns to.
func Substituted(content string) iter.Seq[string] {
	return func(yield func(string) bool) {
		s := scanner{text: content}
		for at := 0; at < len(content); at++ {
			word := leadingWord(content[at:])
			if isBareName(word) || s.isAddressName(at, word) {
				before := s.lineBefore(at)
				assigned := isKey(strings.TrimLeft(content[at+len(word):], `"'`)) && strings.Trim(strings.TrimPrefix(strings.TrimSpace(before), "export"), ` "'`) == ""
				if (assigned || replacing().MatchString(before)) && !yield(word) {
					return
				}
			}
			at += len(word)
		}
	}
}

// Marker is a word that a file replaces with a value, whatever the word looks like.
type Marker struct {
	Word string
	// File is the absolute path that the line ends with, as sed's does, or empty.
	File string
}

// Markers yields the words that are all the pattern of a substitution, as in sed s/qwerty/$1/, in a file of any
// language. A plain word that gives way to another, as in s/cgroupfs/systemd/, is a value and no marker.
func Markers(content string) iter.Seq[Marker] {
	return func(yield func(Marker) bool) {
		// A formatter may put each argument of a call on a line of its own.
		const argumentLines = 8
		inCall := 0
		for line := range strings.Lines(content) {
			if line, inCall = strings.TrimSpace(line), inCall-1; strings.HasPrefix(line, "#") || len(line) > 4*maxLength {
				continue
			}
			if strings.Contains(line, "replace(") || strings.Contains(line, "sub(") {
				inCall = argumentLines
			}
			for at := 0; at < len(line); at++ {
				word := leadingMarker(line[at:])
				if isMarker(line[max(0, at-maxLength/4):at], word, line[at+len(word):], inCall > 0) && !yield(Marker{word, finalPath(line)}) {
					return
				}
				at += len(word)
			}
		}
	}
}

// sigils may stand round a marker in its pattern.
const sigils = `<>{}[]\*`

// isMarker judges a word by the rest of its line. InCall says that a call which replaces text may be open.
func isMarker(before, word, after string, inCall bool) bool {
	if len(word) < 3 {
		return false
	}
	before, after = strings.TrimRight(before, sigils), strings.TrimLeft(after, sigils)
	if before == "" || after == "" || before[len(before)-1] != after[0] || strings.IndexByte(" _-.()", after[0]) >= 0 {
		return false
	}
	if !isName(leadingWord(word)) || slices.Contains([]string{"true", "false", "yes", "null", "none"}, strings.ToLower(word)) {
		return false
	}
	named := strings.Contains(word, "_") || word == strings.ToUpper(word)
	if after[0] != '"' && after[0] != '\'' {
		value, _, _ := strings.Cut(after[1:], after[:1])
		return (named || strings.ContainsAny(value, "$`{")) && replacing().MatchString(before)
	}
	// It is an argument, and not the last. The next is an expression, or a text that has one.
	before = strings.TrimRight(before[:len(before)-1], " ")
	value, hasNext := strings.CutPrefix(after[1:], ",")
	isFirst := strings.HasSuffix(before, "replace(") || strings.HasSuffix(before, "sub(")
	if value = strings.TrimSpace(value); !inCall || !hasNext || before != "" && !strings.HasSuffix(before, ",") && !isFirst {
		return false
	}
	return named || value == "" || value[0] != after[0] || strings.Contains(value, "${")
}

func finalPath(line string) string {
	if last := strings.Trim(line[strings.LastIndexByte(line, ' ')+1:], `"',;\`); strings.HasPrefix(last, "/") && madeOf("x"+last, "./-") {
		return last
	}
	return ""
}

// leadingMarker returns the word that a text starts with, which may have dashes inside.
func leadingMarker(s string) string {
	end := len(leadingWord(s))
	for end > 0 && end+1 < len(s) && s[end] == '-' && isWordByte(s[end+1]) {
		end += 1 + len(leadingWord(s[end+1:]))
	}
	return s[:end]
}

// marker returns the marker that a value has at an offset, or "".
func (s *scanner) marker(at int) string {
	if s.isMarker == nil || s.before(at) == '-' {
		return ""
	}
	word := leadingMarker(s.text[at:min(len(s.text), at+maxLength)])
	if !s.isMarker(word) || isKey(strings.TrimPrefix(s.text[at+len(word):], `"`)) {
		return ""
	}
	if line := s.lineBefore(at); strings.Contains(line, "apiVersion") || strings.HasPrefix(line, "kind:") {
		return ""
	}
	return word
}
