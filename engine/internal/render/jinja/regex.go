package jinja

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model/step"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// search applies the operation's first argument to a text, with its flags at the given positions. ok is false for a
// pattern that Go lacks the means for, such as a look-ahead.
func (o operation) search(text source.Text, ignorecase, multiline int) (s step.PythonSearch, ok bool) {
	pattern := o.Or(0, "pattern", o.arg(0, "regex"))
	if pattern.Kind != eval.String {
		return s, false
	}
	o.Spend(text.Len() + 10*pattern.Text.Len())
	return step.NewPythonSearch(pattern.String(), text, o.flag(ignorecase, "ignorecase"), o.flag(multiline, "multiline"))
}

// group returns the text of a group of a match, which is null if it took no part.
func (o operation) group(match []int, number int) eval.Value {
	if match[2*number] < 0 {
		return eval.NewNull(o.Span)
	}
	return eval.NewString(o.subject.Text.Slice(match[2*number], match[2*number+1]))
}

func (o operation) regexReplace() (eval.Value, bool) {
	s, ok := o.search(o.subject.Text, 2, 3)
	if !ok {
		return eval.Value{}, false
	}
	matches, exact := s.All()
	if count := o.count(4, "count", 0); count > 0 {
		matches = matches[:min(count, len(matches))]
	}
	replacement := o.arg(1, "replacement").Text
	o.Spend(len(matches) * (1 + replacement.Len()/8))
	text, ok := s.Substitute(matches, replacement)
	o.Reserve(text.Len())
	return eval.NewString(text), ok && exact
}

// regexSearch returns the first match or, if the arguments name groups, a list of those.
func (o operation) regexSearch() (eval.Value, bool) {
	s, ok := o.search(o.subject.Text, byName, byName)
	if !ok {
		return eval.Value{}, false
	}
	match := s.FindStringSubmatchIndex(s.Text.String())
	switch {
	case match == nil:
		return eval.NewNull(o.Span), true
	case len(o.Positional) <= 1:
		return o.group(match, 0), true
	}
	var groups []eval.Value
	for _, reference := range o.Positional[1:] {
		name := strings.TrimSuffix(strings.TrimPrefix(reference.String(), `\g<`), ">")
		number, err := strconv.Atoi(strings.TrimPrefix(name, `\`))
		if err != nil {
			number = s.SubexpIndex(name)
		}
		if number < 0 || number > s.NumSubexp() {
			return eval.Value{}, false
		}
		groups = append(groups, o.group(match, number))
	}
	return eval.NewList(groups, o.Span), true
}

// regexFindAll returns each match, or its one group, or a list of its groups.
func (o operation) regexFindAll() (eval.Value, bool) {
	s, ok := o.search(o.subject.Text, 2, 1)
	if !ok {
		return eval.Value{}, false
	}
	matches, ok := s.All()
	var found []eval.Value
	for _, match := range matches {
		var groups []eval.Value
		for number := min(1, s.NumSubexp()); number <= s.NumSubexp(); number++ {
			groups = append(groups, eval.NewString(o.group(match, number).Text))
		}
		if len(groups) > 1 {
			groups[0] = tuple(o.Span, slices.Clone(groups)...)
		}
		found = append(found, groups[0])
	}
	return eval.NewList(found, o.Span), ok
}

// matches applies the tests match, search and regex.
func (o operation) matches(v eval.Value) (eval.Value, bool) {
	var text source.Text
	if !v.Missing() && (v.Kind != eval.String || v.Text.Len() > 0) {
		text = o.Format(v)
	}
	s, ok := o.search(text, 1, 2)
	if !ok {
		return v, false
	}
	how := o.name
	if how == "regex" {
		how = o.arg(3, "match_type").String()
	}
	return o.Answer(v, "matches '"+o.arg(0, "pattern").String()+"'", o.Span, func() bool {
		if how == "fullmatch" {
			s.Longest()
		}
		match := s.FindStringIndex(text.String())
		return match != nil && (!strings.HasSuffix(how, "match") || match[0] == 0) && (how != "fullmatch" || match[1] == text.Len())
	}), true
}

// escapeRegex is Python's re.escape.
func (o operation) escapeRegex() (eval.Value, bool) {
	special := map[string]string{"": "\\()[]{}?*+-|^$.&~# \t\n\r\v\f", "posix_basic": `\].[^$*`}[strings.TrimPrefix(o.arg(0, "re_type").String(), "python")]
	text := o.subject.Text
	for _, c := range special {
		text = o.Replace(text, string(c), `\`+string(c), -1)
	}
	return eval.NewString(text), special != ""
}
