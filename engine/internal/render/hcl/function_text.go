package hcl

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

func join(c *call) eval.Value {
	var items []eval.Value
	for _, arg := range c.args[1:] {
		items = append(items, itemsOf(c.Run, arg)...)
	}
	var b source.Builder
	for i, item := range items {
		if i > 0 {
			c.Append(&b, c.args[0].Text)
		}
		c.Append(&b, c.print(item, c.at))
	}
	return c.Derive(c.string(b.Text()), items...)
}

func split(c *call) eval.Value {
	separator, subject := c.args[0].String(), c.args[1].Text
	if separator != "" {
		v := c.Split(subject, separator)
		v.Tag = collectionTag | ofStrings
		return v
	}
	if !subject.Known() {
		return c.opaque()
	}
	c.Spend(subject.Len())
	var items []eval.Value
	for character := range strings.SplitSeq(subject.String(), "") {
		items, subject = append(items, eval.NewString(subject.Slice(0, len(character)))), subject.From(len(character))
	}
	return c.stringList(items, false)
}

func indent(c *call) eval.Value {
	width := c.args[0].Int()
	if width < 0 {
		return c.refuse()
	}
	c.Reserve(int(min(width, eval.MaxOutput+1)))
	margin, rest := source.Plain(strings.Repeat(" ", int(width))), c.args[1].Text
	var b source.Builder
	for {
		end := strings.IndexByte(rest.String(), '\n') + 1
		if end == 0 {
			c.Append(&b, rest)
			return c.string(b.Text())
		}
		c.Append(&b, rest.Slice(0, end))
		c.Append(&b, margin)
		rest = rest.From(end)
	}
}

// replace takes what it looks for as a pattern if that stands between slashes. Holes are taken not to hold it.
func replace(c *call) eval.Value {
	subject, old, replacement := c.args[0].Text, c.args[1].String(), c.args[2].Text
	isPattern := len(old) > 1 && old[0] == '/' && old[len(old)-1] == '/'
	if isPattern {
		old = old[1 : len(old)-1]
	} else {
		old = regexp.QuoteMeta(old)
	}
	pattern := c.Pattern(old)
	if pattern == nil {
		return c.refuse()
	}
	if isPattern {
		c.Spend(subject.Len() * (1 + len(old)/64) / 8)
	}
	var b source.Builder
	done, holes := 0, holesIn(subject.String())
	for _, match := range pattern.FindAllStringSubmatchIndex(subject.String(), eval.MaxSteps) {
		if c.Spend(len(match)); slices.ContainsFunc(match, holes.cuts) {
			continue
		}
		c.Append(&b, subject.Slice(done, match[0]))
		if done = match[1]; isPattern {
			c.expand(&b, replacement, pattern, subject, match)
		} else {
			c.Append(&b, replacement)
		}
	}
	c.Append(&b, subject.From(done))
	return c.string(b.Text())
}

// bounds are where the holes of a text start and end, in turn.
type bounds []int

func holesIn(s string) (all bounds) {
	for done := 0; ; {
		start, end := source.FindHole(s[done:])
		if start < 0 {
			return all
		}
		all, done = append(all, done+start, done+end), done+end
	}
}

// cuts reports whether an offset lies inside a hole.
func (b bounds) cuts(offset int) bool {
	i, found := slices.BinarySearch(b, offset)
	return !found && i%2 == 1
}

// expand is [regexp.Regexp.Expand] with places.
func (c *call) expand(b *source.Builder, replacement source.Text, pattern *regexp.Regexp, subject source.Text, match []int) {
	for {
		at := strings.IndexByte(replacement.String(), '$')
		if at < 0 {
			c.Append(b, replacement)
			return
		}
		c.Append(b, replacement.Slice(0, at))
		name, size := groupName(replacement.String()[at+1:])
		group, err := strconv.Atoi(name)
		if err != nil {
			group = pattern.SubexpIndex(name)
		}
		switch {
		case name == "":
			c.Append(b, replacement.Slice(at, at+1))
		case group >= 0 && group < len(match)/2 && match[2*group] >= 0:
			c.Append(b, subject.Slice(match[2*group], match[2*group+1]))
		}
		replacement = replacement.From(at + 1 + size)
	}
}

// groupName reads what follows a dollar sign. The name is empty if the sign stands for itself.
func groupName(s string) (name string, size int) {
	if strings.HasPrefix(s, "$") {
		return "", 1
	}
	inner, braced := strings.CutPrefix(s, "{")
	rest := strings.TrimLeftFunc(inner, func(c rune) bool { return c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' })
	switch name = inner[:len(inner)-len(rest)]; {
	case !braced:
		return name, len(name)
	case name == "" || !strings.HasPrefix(rest, "}"):
		return "", 0
	}
	return name, len(name) + len("{}")
}

func regex(c *call) eval.Value {
	pattern, subject := c.Pattern(c.args[0].String()), c.args[1].Text
	if pattern == nil {
		return c.refuse()
	}
	names := pattern.SubexpNames()[1:]
	named := slices.ContainsFunc(names, func(name string) bool { return name != "" })
	if named && slices.Contains(names, "") {
		return c.refuse()
	}
	c.Spend(subject.Len() * (1 + c.args[0].Text.Len()/64) / 8)
	limit := eval.MaxSteps
	if c.name == "regex" {
		limit = 1
	}
	var found []eval.Value
	for _, match := range pattern.FindAllStringSubmatchIndex(subject.String(), limit) {
		c.Spend(len(match))
		var groups []eval.Entry
		for i, name := range names {
			group := eval.NewNull(c.at)
			if start := match[2*i+2]; start >= 0 {
				group = c.string(subject.Slice(start, match[2*i+3]))
			}
			groups = append(groups, eval.Entry{Key: c.string(placed(name, c.args[0].Text)), Value: group})
		}
		switch {
		case named:
			found = append(found, mapOf(groups, false, c.at))
		case len(groups) > 0:
			found = append(found, c.tuple(valuesOf(groups), false))
		default:
			found = append(found, c.string(subject.Slice(match[0], match[1])))
		}
	}
	switch {
	case limit > 1 && len(names) == 0:
		return c.stringList(found, false)
	case limit > 1:
		return c.list(found, false)
	case len(found) == 0:
		return c.refuse()
	}
	return found[0]
}

// trim takes known characters off the ends of a text.
func trim(c *call) eval.Value {
	t, operand := c.args[0].Text, c.args[len(c.args)-1].String()
	switch s := t.String(); c.name {
	case "trimspace":
		t = t.TrimSpace()
	case "chomp":
		t = t.Slice(0, len(strings.TrimRight(s, "\r\n")))
	case "trimprefix":
		t = t.From(len(s) - len(strings.TrimPrefix(s, operand)))
	case "trimsuffix":
		t = t.Slice(0, len(strings.TrimSuffix(s, operand)))
	default:
		c.Spend(len(s) / 32 * (len(operand) / 32))
		t = t.Slice(0, len(strings.TrimRight(s, operand)))
		t = t.From(t.Len() - len(strings.TrimLeft(t.String(), operand)))
	}
	return c.string(t)
}

func recase(change func(string) string) func(*call) eval.Value {
	return func(c *call) eval.Value { return c.string(c.Recase(c.args[0].Text, change)) }
}

// substr counts in characters as people see them, which cty knows how to do.
func substr(c *call) eval.Value {
	subject := c.args[0].Text
	part := c.compute(stdlib.SubstrFunc, c.args, c.at)
	rest := c.compute(stdlib.SubstrFunc, []eval.Value{c.args[0], c.args[1], eval.NewInt(-1, c.at)}, c.at)
	if part.Kind != eval.String {
		return part
	}
	return c.string(placed(part.String(), subject.From(max(subject.Len()-rest.Text.Len(), 0))))
}

// hasPart is startswith, endswith and strcontains.
func hasPart(c *call) eval.Value {
	subject, part := c.args[0], c.args[1].String()
	literals := source.Literals(subject.String())
	first, last := literals[0], literals[len(literals)-1]
	var has, could bool
	var verb string
	switch c.name {
	case "startswith":
		verb, has, could = "starts with", strings.HasPrefix(first, part), strings.HasPrefix(part, first)
	case "endswith":
		verb, has, could = "ends with", strings.HasSuffix(last, part), strings.HasSuffix(part, last)
	default:
		verb, has, could = "contains", slices.ContainsFunc(literals, func(s string) bool { return strings.Contains(s, part) }), true
	}
	truth := eval.No
	if has {
		truth = eval.Yes
	} else if could && len(literals) > 1 {
		truth = eval.Maybe
	}
	return c.Ask(subject, verb+" '"+part+"'", truth, c.at)
}
