package gotemplate

import (
	"fmt"
	"regexp"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// print puts a space between two arguments if neither is a string, and println always does.
func (c Call) print() eval.Value {
	isText := func(v eval.Value) bool { return v.Kind == eval.String || v.Missing() }
	var b source.Builder
	for i, arg := range c.Args {
		if i > 0 && (c.Name == "println" || !isText(arg) && !isText(c.Args[i-1])) {
			b.WritePlain(" ")
		}
		c.Append(&b, spell(c.Run, arg))
	}
	if c.Name == "println" {
		b.WritePlain("\n")
	}
	return c.textResult(b.Text())
}

// verb matches one of printf's, with no width above 999. It captures the letter.
var verb = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%(?:[-+# 0]*\d{0,3}(?:\.\d{1,3})?([a-zA-Z%]))?`) })

func (c Call) printf() eval.Value {
	layout, args := c.text(0), c.Args[1:]
	var b source.Builder
	done := 0
	for _, at := range verb().FindAllStringSubmatchIndex(layout.String(), -1) {
		c.Append(&b, layout.Slice(done, at[0]))
		switch directive := layout.Slice(at[0], at[1]); {
		case directive.String() == "%%":
			c.Append(&b, directive.From(1))
		case at[2] < 0 || len(args) == 0:
			return c.Unknown()
		default:
			c.Append(&b, c.formatted(directive.String(), args[0]))
			args = args[1:]
		}
		done = at[1]
	}
	if len(args) > 0 {
		return c.Unknown()
	}
	c.Append(&b, layout.From(done))
	return c.textResult(b.Text())
}

// formatted writes a value by a verb. One that does not fit gives Go's complaint, as %d does for a number of Helm's values.
func (c Call) formatted(directive string, v eval.Value) source.Text {
	text := spell(c.Run, v)
	var s string
	switch isText := v.Kind == eval.String || !text.Known(); {
	case directive == "%q" && isText:
		return c.Quote(text)
	case directive == "%v", directive == "%s" && (isText || v.Kind >= eval.List), !text.Known():
		return text
	case v.Kind == eval.String:
		s = fmt.Sprintf(directive, text.String())
	case v.Kind == eval.Int:
		s = fmt.Sprintf(directive, v.Int())
	case v.Kind == eval.Float:
		s = fmt.Sprintf(directive, v.Float())
	case v.Kind == eval.Bool:
		s = fmt.Sprintf(directive, v.True())
	case v.Kind == eval.Null:
		s = fmt.Sprintf(directive, nil)
	default:
		return c.Unknown().Text
	}
	return source.Mapped(s, v.Span())
}
