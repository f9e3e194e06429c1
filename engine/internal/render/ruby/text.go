package ruby

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

const space = " \t\r\n\f\v"

func (c Call) text() (eval.Value, bool) {
	text, arg := c.Self.Text, c.Arg(0)
	concatenates := c.Name == "+" || c.Name == "<<" || c.Name == "concat"
	if c.Block != nil || c.Self.Kind != eval.String && (c.Self.Kind != eval.Unknown || !concatenates || arg.Kind != eval.String) {
		return eval.Value{}, false
	}
	c.Reserve(text.Len())
	switch c.Name {
	case "+", "<<", "concat":
		text = c.Concat(text, c.Format(arg))
	case "upcase":
		text = c.Recase(text, strings.ToUpper)
	case "downcase":
		text = c.Recase(text, strings.ToLower)
	case "strip":
		text = trimLeft(trimRight(text))
	case "lstrip":
		text = trimLeft(text)
	case "rstrip":
		text = trimRight(text)
	case "chomp", "delete_suffix":
		text = c.chomp()
	case "delete_prefix":
		text = text.From(text.Len() - len(strings.TrimPrefix(text.String(), arg.String())))
	case "sub", "gsub":
		return c.substitute()
	case "tr":
		return c.translate()
	case "%":
		return c.format(AsList(arg).Items())
	case "*":
		return c.repeat()
	default:
		return c.nonStringResult()
	}
	return eval.NewString(text), true
}

// nonStringResult implements the methods of a string that give something other than a string.
func (c Call) nonStringResult() (eval.Value, bool) {
	s := c.Self.String()
	switch c.Name {
	case "start_with?":
		return c.affix("starts with", strings.HasPrefix), allKnown(c.Args)
	case "end_with?":
		return c.affix("ends with", strings.HasSuffix), allKnown(c.Args)
	case "match?":
		return c.matches(), true
	case "split":
		return c.split()
	case "lines":
		return c.lines(), len(c.Args) == 0
	case "to_i":
		n, _ := strconv.ParseInt(c.Pattern(`^[-+]?\d*`).FindString(strings.TrimSpace(s)), 10, 64)
		return eval.NewInt(n, c.Self.Span()), c.Self.Known() && len(c.Args) == 0
	case "to_f":
		f, _ := strconv.ParseFloat(c.Pattern(`^[-+]?\d*(\.\d+)?`).FindString(strings.TrimSpace(s)), 64)
		return eval.NewFloat(f, c.Self.Span()), c.Self.Known()
	}
	return eval.Value{}, false
}

func trimLeft(t source.Text) source.Text {
	return t.From(t.Len() - len(strings.TrimLeft(t.String(), space)))
}

func trimRight(t source.Text) source.Text {
	return t.Slice(0, len(strings.TrimRight(t.String(), space)))
}

func (c Call) chomp() source.Text {
	s := c.Self.String()
	if len(c.Args) > 0 {
		return c.Self.Text.Slice(0, len(strings.TrimSuffix(s, c.Arg(0).String())))
	}
	return c.Self.Text.Slice(0, len(strings.TrimSuffix(strings.TrimSuffix(s, "\n"), "\r")))
}

func (c Call) affix(verb string, has func(s, affix string) bool) eval.Value {
	predicate := verb + " '" + c.Join(c.Args, source.Plain("' or '")).String() + "'"
	found := slices.ContainsFunc(c.Args, func(v eval.Value) bool { return has(c.Self.String(), v.String()) })
	if found {
		return c.Ask(c.Self, predicate, eval.Yes, c.At)
	}
	return c.Answer(c.Self, predicate, c.At, func() bool { return false })
}

func (c Call) repeat() (eval.Value, bool) {
	times := c.Arg(0).Int()
	c.Spend(int(max(times, 0)))
	return eval.NewString(c.Concat(slices.Repeat([]source.Text{c.Self.Text}, int(max(times, 0)))...)), c.Arg(0).Kind == eval.Int
}

func (c Call) lines() eval.Value {
	list := eval.NewList(nil, c.At)
	at := 0
	for line := range strings.Lines(c.Self.String()) {
		c.Spend(1)
		list.List.Values = append(list.List.Values, eval.NewString(c.Self.Text.Slice(at, at+len(line))))
		at += len(line)
	}
	return list
}

func (c Call) split() (eval.Value, bool) {
	separator := c.Arg(0)
	if len(c.Args) == 0 || separator.Tag == 0 && separator.String() == " " {
		return c.Split(c.Self.Text, ""), len(c.Args) < 2
	}
	pattern := compile(c.Run, separator)
	if pattern == nil || len(c.Args) > 1 || pattern.NumSubexp() > 0 || pattern.MatchString("") {
		return eval.Value{}, false
	}
	const mark = "\x00"
	marked, ok := c.replace(pattern, source.Plain(mark), -1)
	list := c.Split(marked, mark)
	for items := list.Items(); len(items) > 0 && items[len(items)-1].String() == ""; items = list.Items() {
		list.List.Values = items[:len(items)-1]
	}
	return list, ok
}

func (c Call) substitute() (eval.Value, bool) {
	pattern, limit := compile(c.Run, c.Arg(0)), -1
	if c.Name == "sub" {
		limit = 1
	}
	if pattern == nil || c.Arg(1).Kind != eval.String && c.Arg(1).Kind != eval.Unknown {
		return eval.Value{}, false
	}
	// Ruby keeps a backslash that starts neither a group nor another backslash.
	replacement := c.Substitute(c.Arg(1).Text, c.Pattern(`(\\[\\\d])|(\\)`), source.Plain(`\1\2\2`), -1)
	text, ok := c.replace(pattern, replacement, limit)
	return eval.NewString(text), ok
}

// replace substitutes in the known parts of the receiver. A pattern with an
// anchor sees the whole, and ok is false if it then matches within a hole.
func (c Call) replace(pattern *regexp.Regexp, replacement source.Text, limit int) (text source.Text, ok bool) {
	expression := strings.ReplaceAll(pattern.String(), "[^", "")
	if anchored := strings.ContainsAny(expression, "^$") || strings.Contains(expression, `\A`) || strings.Contains(expression, `\z`); !anchored && limit < 0 {
		return c.EachLiteral(c.Self.Text, func(part source.Text) source.Text { return c.Substitute(part, pattern, replacement, limit) }), true
	}
	text = c.Substitute(c.Self.Text, pattern, replacement, limit)
	for rest := c.Self.String(); ; {
		start, end := source.FindHole(rest)
		if start < 0 {
			return text, true
		}
		if c.Reserve(text.Len()); !strings.Contains(text.String(), rest[start:end]) {
			return text, false
		}
		rest = rest[end:]
	}
}

// translate is tr for single characters, without ranges.
func (c Call) translate() (eval.Value, bool) {
	from, to := c.Arg(0).String(), c.Arg(1).String()
	plain := func(set string) bool {
		return isASCII(set) && (len(set) < 2 || !strings.Contains(set[1:len(set)-1], "-") && set[0] != '^')
	}
	if !plain(from) || !plain(to) {
		return eval.Value{}, false
	}
	return eval.NewString(c.Recase(c.Self.Text, func(s string) string {
		return strings.Map(func(r rune) rune {
			switch i := strings.IndexRune(from, r); {
			case i < 0:
				return r
			case to == "":
				return -1
			default:
				return rune(to[min(i, len(to)-1)])
			}
		}, s)
	})), true
}

// format fills in %s and %d.
func (c Call) format(args []eval.Value) (eval.Value, bool) {
	var b source.Builder
	for rest, found := c.Self.Text, true; found; rest = rest.From(1) {
		var before source.Text
		before, rest, found = rest.Cut("%")
		c.Append(&b, before)
		switch verb := rest.String(); {
		case !found:
			return eval.NewString(b.Text()), true
		case strings.HasPrefix(verb, "%"):
			c.Append(&b, rest.Slice(0, 1))
		case len(args) > 0 && (strings.HasPrefix(verb, "s") || strings.HasPrefix(verb, "d") && args[0].Kind != eval.Float):
			c.Append(&b, c.Format(args[0]))
			args = args[1:]
		default:
			return eval.Value{}, false
		}
	}
	return eval.Value{}, false
}
