package hcl

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/yamlwriter"
)

// verbPattern has the flags with the width and the precision, the position and the letter of a verb.
var verbPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^%(?:%|([-+ #0]*\d{0,4}(?:\.\d{0,4})?)(?:\[(\d{1,4})\])?([a-zA-Z]))`)
})

func format(c *call) eval.Value { return c.format(c.args[1:]) }

func (c *call) format(args []eval.Value) eval.Value {
	var b source.Builder
	rest, next, used := c.args[0].Text, 0, 0
	for at := strings.IndexByte(rest.String(), '%'); at >= 0; at = strings.IndexByte(rest.String(), '%') {
		c.Append(&b, rest.Slice(0, at))
		verb := verbPattern().FindStringSubmatch(rest.String()[at:])
		if verb == nil {
			return c.misformed()
		}
		written := rest.Slice(at, at+len(verb[0]))
		if rest = rest.From(at + written.Len()); verb[0] == "%%" {
			b.WriteFor("%", written)
			continue
		}
		if position, err := strconv.Atoi(verb[2]); err == nil {
			next = position - 1
		}
		if next < 0 || next >= len(args) {
			return c.misformed()
		}
		c.Append(&b, c.formatted(verb[1], verb[3], args[next]))
		next++
		used = max(used, next)
	}
	if used < len(args) {
		return c.misformed()
	}
	c.Append(&b, rest)
	return c.Derive(c.string(b.Text()), args...)
}

// misformed is the result of verbs that do not fit the arguments. A hole in the format may hold the missing ones.
func (c *call) misformed() eval.Value {
	if c.args[0].Known() {
		return c.refuse()
	}
	return c.opaque()
}

func (c *call) formatted(flags, letter string, v eval.Value) source.Text {
	switch {
	case letter == "v" && (flags == "#" || flags == "" && (v.Kind == eval.Null || v.Kind >= eval.List)):
		return JSON(c.Run, v)
	case flags == "" && (letter == "s" || letter == "v" && !v.IsNumber() || letter == "d" && v.Kind == eval.Int):
		return c.print(v, c.at)
	case flags == "" && letter == "d" && v.Kind == eval.Unknown:
		return c.Format(v.Like(eval.Int))
	case flags == "" && letter == "q":
		return yamlwriter.QuoteJSON(c.Run, c.print(v, c.at))
	case !v.Known() || v.Kind >= eval.List:
		return c.Opaque("format", c.at, eval.Plain(flags+letter), v).Text
	}
	return c.compute(stdlib.FormatFunc, []eval.Value{eval.Plain("%" + flags + letter), v}, v.Span().Or(c.at)).Text
}

// formatList formats once for each position of the lists among its arguments.
func formatList(c *call) eval.Value {
	args := c.args[1:]
	columns, size, open := make([][]eval.Value, len(args)), -1, false
	for i, arg := range args {
		if arg.Type() != eval.List && arg.Type() != eval.Unknown {
			continue
		}
		if open = open || isOpen(arg); arg.Kind == eval.List {
			if columns[i] = itemsOf(c.Run, arg); size >= 0 && size != len(columns[i]) {
				if open {
					return c.opaque()
				}
				return c.refuse()
			}
			size = len(columns[i])
		}
	}
	if size < 0 {
		size = 1
	}
	items := make([]eval.Value, size)
	for position := range items {
		row := slices.Clone(args)
		for i, column := range columns {
			if column != nil {
				row[i] = column[position]
			}
		}
		c.Spend(len(row))
		items[position] = c.format(row)
	}
	return c.stringList(items, open)
}
