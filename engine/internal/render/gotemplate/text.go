package gotemplate

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/rules/suggest"
)

func textFunctions() map[string]function {
	recase := func(change func(string) string) function {
		return function{1, func(c Call) eval.Value { return c.textResult(c.Recase(c.text(0), change)) }}
	}
	test := func(predicate string, holds func(s, part string) bool) function {
		return function{2, func(c Call) eval.Value { return c.test(predicate, holds) }}
	}
	inWords := func(separator string) function {
		return whole(func(s string) string { return strings.Join(suggest.Words(s), separator) })
	}
	return map[string]function{
		"print": {0, Call.print}, "println": {0, Call.print}, "printf": {1, Call.printf}, "cat": {0, Call.cat},
		"toString": {1, func(c Call) eval.Value { return c.toString(c.Args[0]) }},
		"quote":    {0, Call.cat}, "squote": {0, Call.cat},
		"indent": {2, Call.indent}, "nindent": {2, Call.indent},
		"upper": recase(strings.ToUpper), "lower": recase(strings.ToLower), "title": whole(title),
		"nospace":   recase(func(s string) string { return strings.Join(strings.Fields(s), "") }),
		"kebabcase": inWords("-"), "snakecase": inWords("_"),
		"trim":    {1, func(c Call) eval.Value { return c.textResult(c.text(0).TrimSpace()) }},
		"trimAll": {2, Call.trim}, "trimPrefix": {2, Call.trim}, "trimSuffix": {2, Call.trim},
		"trunc": {2, Call.trunc}, "substr": {3, Call.substr}, "repeat": {2, Call.repeat}, "replace": {3, Call.replace},
		"contains": test("contains", strings.Contains), "hasPrefix": test("starts with", strings.HasPrefix), "hasSuffix": test("ends with", strings.HasSuffix),
		"join": {2, Call.join}, "splitList": {2, Call.splitList}, "split": {2, Call.split}, "splitn": {3, Call.split},
		"base": whole(path.Base), "dir": whole(path.Dir), "ext": whole(path.Ext), "clean": whole(path.Clean),
	}
}

// whole is a function that needs all of its string to be known.
func whole(change func(string) string) function {
	return function{1, func(c Call) eval.Value {
		if text := c.text(0); text.Known() {
			return c.newText(change(text.String()))
		}
		return c.Unknown()
	}}
}

func title(s string) string {
	inWord := false
	return strings.Map(func(c rune) rune {
		starts := !inWord
		if inWord = c == '_' || unicode.IsLetter(c) || unicode.IsDigit(c); starts {
			return unicode.ToTitle(c)
		}
		return c
	}, s)
}

// toString keeps a string the input that it is.
func (c Call) toString(v eval.Value) eval.Value {
	if v.Kind == eval.String {
		return v
	}
	return c.Derive(eval.NewString(spell(c.Run, v)), v)
}

// cat joins with spaces the arguments that are not nil, each in the quotes that the function is named for.
func (c Call) cat() eval.Value {
	var words []eval.Value
	for i, arg := range c.Args {
		text := c.text(i)
		switch {
		case arg.Kind == eval.Null && text.Len() == 0:
			continue
		case c.Name == "quote":
			text = c.Quote(text)
		case c.Name == "squote":
			text = c.Concat(source.Plain("'"), text, source.Plain("'"))
		}
		words = append(words, eval.NewString(text))
	}
	return c.textResult(c.Join(words, source.Plain(" ")))
}

func (c Call) indent() eval.Value {
	if !c.Args[0].IsNumber() {
		return c.Unknown()
	}
	c.Reserve(int(c.Args[0].Int()))
	margin := source.Plain("\n" + strings.Repeat(" ", int(c.Args[0].Int())))
	var b source.Builder
	for i, line := range c.text(1).Split("\n") {
		if i == 0 && c.Name == "indent" {
			c.Append(&b, margin.From(1))
		} else {
			c.Append(&b, margin)
		}
		c.Append(&b, line)
	}
	return c.textResult(b.Text())
}

func (c Call) trim() eval.Value {
	part, text := c.text(0).String(), c.text(1)
	s := text.String()
	start, end := 0, len(s)
	switch {
	case source.HasHole(part):
		return c.Unknown()
	case c.Name == "trimPrefix":
		start = len(s) - len(strings.TrimPrefix(s, part))
	case c.Name == "trimSuffix":
		end = len(strings.TrimSuffix(s, part))
	default:
		end = len(strings.TrimRight(s, part))
		start = end - len(strings.TrimLeft(s[:end], part))
	}
	return c.textResult(text.Slice(start, end))
}

// trunc leaves a name with a hole as it is, so that it still equals itself elsewhere.
func (c Call) trunc() eval.Value {
	const shortestName = 40
	text, n := c.text(1), int(c.Args[0].Int())
	switch {
	case !text.Known() && n >= shortestName:
		return c.textResult(text)
	case !text.Known() || !c.Args[0].IsNumber():
		return c.Unknown()
	case n < 0:
		return c.textResult(text.From(max(text.Len()+n, 0)))
	}
	return c.textResult(text.Slice(0, min(n, text.Len())))
}

func (c Call) substr() eval.Value {
	text, start, end := c.text(2), max(int(c.Args[0].Int()), 0), int(c.Args[1].Int())
	if end < 0 || end > text.Len() {
		end = text.Len()
	}
	if !c.known() || !text.Known() || start > end {
		return c.Unknown()
	}
	return c.textResult(text.Slice(start, end))
}

func (c Call) repeat() eval.Value {
	if !c.Args[0].IsNumber() {
		return c.Unknown()
	}
	c.Spend(int(c.Args[0].Int()))
	return c.textResult(c.Concat(slices.Repeat([]source.Text{c.text(1)}, int(c.Args[0].Int()))...))
}

func (c Call) replace() eval.Value {
	if !c.Args[0].Known() {
		return c.Unknown()
	}
	return c.textResult(c.Replace(c.text(2), c.Args[0].String(), c.text(1).String(), -1))
}

// test asks whether a string has a part. What its known characters show holds whatever fills its holes.
func (c Call) test(predicate string, holds func(s, part string) bool) eval.Value {
	part, subject := c.Args[0], c.Args[1]
	c.Reserve(subject.Text.Len())
	literals := source.Literals(subject.String())
	edge := map[string]string{"hasPrefix": literals[0], "hasSuffix": literals[len(literals)-1]}[c.Name]
	truth := eval.Maybe
	switch {
	case !part.Known() || subject.Kind >= eval.List:
	case holds(strings.Join(literals, "\x00"), part.String()):
		truth = eval.Yes
	case subject.Known() || len(edge) >= part.Text.Len():
		truth = eval.No
	}
	return c.Ask(subject, predicate+" '"+source.Display(part.String())+"'", truth, c.Span)
}

// strings returns the items of a list that are not nil as strings. Any other value is a list of one.
func (c Call) strings(v eval.Value) eval.Value {
	list := eval.NewList(nil, v.Span())
	items := v.Items()
	if list.List.Open = v.Open() || v.Kind == eval.Unknown; v.Kind != eval.List {
		items = []eval.Value{v}
	}
	c.Spend(len(items))
	for _, item := range items {
		if !isNil(item) {
			list.List.Values = append(list.List.Values, c.toString(item))
		}
	}
	return c.SameSize(list, v)
}

func (c Call) join() eval.Value {
	return c.textResult(c.Join(c.strings(c.Args[1]).Items(), c.Args[0].Text))
}

func (c Call) splitList() eval.Value {
	if separator := c.Args[0]; !separator.Known() || separator.String() == "" {
		return c.Unknown()
	}
	return c.result(c.Split(c.text(len(c.Args)-1), c.Args[0].String()))
}

// split returns the parts under the keys _0, _1 and so on. For splitn the last one has the rest.
func (c Call) split() eval.Value {
	list := c.splitList()
	if !list.Known() || !c.known() {
		return c.Unknown()
	}
	parts := list.Items()
	if n := int(c.Args[1].Int()); c.Name == "splitn" && 0 < n && n < len(parts) {
		parts = append(parts[:n-1:n-1], eval.NewString(c.Join(parts[n-1:], c.Args[0].Text)))
	}
	dict := eval.NewMap(c.Span)
	for i, part := range parts {
		dict.Map.Set(eval.Plain("_"+strconv.Itoa(i)), part)
	}
	return c.result(dict)
}
