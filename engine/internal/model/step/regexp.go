package step

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// PythonSearch is an expression of Python's re on one known text, as the filters of templates use it.
type PythonSearch struct {
	// Regexp finds the first match that Python finds.
	*regexp.Regexp
	Text    source.Text
	pattern *pattern
}

// NewPythonSearch compiles an expression. It reports false if RE2 cannot match exactly as Python does.
func NewPythonSearch(written string, text source.Text, ignoreCase, multiline bool) (PythonSearch, bool) {
	if multiline {
		written = "(?m)" + written
	}
	// The two read $ alike, unless the text ends with a line end. Then it is the end of a line, if there is only one.
	t := pythonTranslator{rest: written, multiline: hasMultilineFlag(written) || !strings.HasSuffix(text.String(), "\n")}
	translated := t.translate()
	t.loose = t.loose || strings.Contains(translated, "(?m:$)") && strings.Count(text.String(), "\n") > 1
	if ignoreCase {
		translated = "(?i)" + translated
	}
	p := compile(written, translated, t.loose)
	p.again, _ = regexp.Compile(`\A(?s:.)(?:` + translated + ")")
	return PythonSearch{p.re, text, p}, !p.loose && p.again != nil
}

// All returns the start and end of each match and of its groups. Where Python has found an empty match, it looks for a
// longer one in the same place. RE2 cannot, so if there is one, All reports false.
func (s PythonSearch) All() (all [][]int, exact bool) {
	text := s.Text.String()
	var first, later *regexp.Regexp
	for _, m := range s.pattern.search(text, -1) {
		if all = append(all, m); m[0] < m[1] || m[1] == len(text) {
			continue
		}
		if first == nil {
			first, later = regexp.MustCompile(`\A(?:`+s.String()+")"), regexp.MustCompile(s.pattern.again.String())
			first.Longest()
			later.Longest()
		}
		_, width := utf8.DecodeLastRuneInString(text[:m[0]])
		if width == 0 && first.FindString(text) != "" || width > 0 && len(later.FindString(text[m[0]-width:])) > width {
			return nil, false
		}
	}
	return all, true
}

// Substitute replaces some of the matches as re.sub does. It reports false for a template that Python refuses.
func (s PythonSearch) Substitute(matches [][]int, template source.Text) (source.Text, bool) {
	with, ok := pythonReplacement(template, s.pattern)
	if !ok {
		return s.Text, false
	}
	found := make([]match, len(matches))
	for i, m := range matches {
		found[i] = m
	}
	return substitute(s.Text, s.pattern, found, with)
}
