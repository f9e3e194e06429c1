package hcl

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// open returns the file that the first argument names, or nil if its content is not in view.
func (c *call) open() *source.File {
	f := c.host.File(c.Run, c.args[0])
	if f == nil || source.IsSealed(f.Content) {
		return nil
	}
	c.Read(f.Path)
	c.Reserve(len(f.Content))
	return f
}

func file(c *call) eval.Value {
	f := c.open()
	if f == nil {
		return c.opaque()
	}
	if c.name == "filebase64" {
		return c.encode(f.Text())
	}
	return eval.NewString(normalized(f.Text()))
}

func templateFile(c *call) eval.Value {
	f := c.open()
	if f == nil {
		return c.opaque()
	}
	v := c.render(f.Text(), c.args[1])
	if v.Kind == eval.String {
		c.host.Rendered(f)
	}
	return v
}

func templateString(c *call) eval.Value {
	v := c.render(c.args[0].Text, c.args[1])
	return c.Derive(c.string(c.print(v, c.at)), v)
}

func fileExists(c *call) eval.Value {
	name := c.args[0].String()
	if c.host.File(c.Run, c.args[0]) != nil {
		return eval.NewBool(true, c.at)
	}
	names, ok := c.host.Files(c.Run, c.string(source.Plain(path.Dir(name))))
	if c.Spend(len(names) / 32); !ok {
		return c.opaque()
	}
	return eval.NewBool(slices.Contains(names, path.Base(name)), c.at)
}

func fileSet(c *call) eval.Value {
	const maxPattern = 200
	// A pattern may lead out of the folder.
	base, pattern := doublestar.SplitPattern(path.Clean(c.args[1].String()))
	names, ok := c.host.Files(c.Run, c.string(source.Plain(path.Join(c.args[0].String(), base))))
	if !ok || len(pattern) > maxPattern || strings.Count(pattern, "{") > 4 {
		return c.opaque()
	}
	if !doublestar.ValidatePattern(pattern) {
		return c.refuse()
	}
	c.Spend(len(names))
	var items []eval.Value
	for _, name := range names {
		if doublestar.MatchUnvalidated(pattern, name) {
			items = append(items, c.string(source.Plain(path.Join(base, name))))
		}
	}
	return c.set(items, false, ofStrings)
}

func onPath(change func(string) string) func(*call) eval.Value {
	return func(c *call) eval.Value { return c.string(source.Mapped(change(c.args[0].String()), c.args[0].Span())) }
}

func pathExpand(c *call) eval.Value {
	if strings.HasPrefix(c.args[0].String(), "~") {
		return c.opaque()
	}
	return c.args[0]
}
