package gotemplate

import (
	"regexp"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

func regexFunctions() map[string]function {
	return map[string]function{
		"regexMatch": {2, Call.regexMatch}, "regexQuoteMeta": whole(regexp.QuoteMeta),
		"regexFind": search(2, Call.regexFind), "regexFindAll": search(3, Call.regexFindAll), "regexSplit": search(3, Call.regexSplit),
		"regexReplaceAll": search(3, Call.regexReplace), "regexReplaceAllLiteral": search(3, Call.regexReplace),
	}
}

// search is a function of a pattern and a text, which both must be known.
func search(least int, apply func(Call, *regexp.Regexp, source.Text) eval.Value) function {
	return function{least, func(c Call) eval.Value {
		pattern, text := c.Pattern(c.Args[0].String()), c.text(1)
		if pattern == nil || !text.Known() || !c.known() {
			return c.Unknown()
		}
		c.Spend(text.Len())
		return c.Derive(apply(c, pattern, text), c.Args[1])
	}}
}

func (c Call) regexMatch() eval.Value {
	pattern := c.Pattern(c.Args[0].String())
	if pattern == nil {
		return c.Unknown()
	}
	c.Spend(c.Args[1].Text.Len())
	return c.Answer(c.Args[1], "matches '"+pattern.String()+"'", c.Span, func() bool { return pattern.MatchString(c.Args[1].String()) })
}

func (c Call) regexFind(pattern *regexp.Regexp, text source.Text) eval.Value {
	if at := pattern.FindStringIndex(text.String()); at != nil {
		return eval.NewString(text.Slice(at[0], at[1]))
	}
	return eval.NewString(text.Slice(0, 0))
}

func (c Call) regexFindAll(pattern *regexp.Regexp, text source.Text) eval.Value {
	var found []eval.Value
	for _, at := range pattern.FindAllStringIndex(text.String(), int(c.Args[2].Int())) {
		found = append(found, eval.NewString(text.Slice(at[0], at[1])))
	}
	return eval.NewList(found, c.Span)
}

func (c Call) regexSplit(pattern *regexp.Regexp, text source.Text) eval.Value {
	var parts []eval.Value
	for _, part := range pattern.Split(text.String(), int(c.Args[2].Int())) {
		parts = append(parts, eval.NewString(source.Mapped(part, text.Span())))
	}
	return eval.NewList(parts, c.Span)
}

func (c Call) regexReplace(pattern *regexp.Regexp, text source.Text) eval.Value {
	var b source.Builder
	done := 0
	for _, at := range pattern.FindAllStringSubmatchIndex(text.String(), -1) {
		replacement := c.Args[2].String()
		if c.Name == "regexReplaceAll" {
			c.Reserve(len(replacement) * (1 + at[1] - at[0]) / len("$1"))
			replacement = string(pattern.ExpandString(nil, replacement, text.String(), at))
		}
		c.Append(&b, text.Slice(done, at[0]))
		c.Append(&b, source.Mapped(replacement, text.Slice(at[0], at[1]).Span()))
		done = at[1]
	}
	c.Append(&b, text.From(done))
	return eval.NewString(b.Text())
}
