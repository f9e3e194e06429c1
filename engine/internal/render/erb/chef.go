package erb

import (
	"maps"
	"path"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/ruby"
	"github.com/kubevet/kubevet/engine/internal/render/scriptlet"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// cookbook gives templates the node's attributes. Recipes are not evaluated.
type cookbook struct{ *project }

func (*cookbook) trim() scriptlet.Trim { return scriptlet.Lines }

func (*cookbook) emit(r *eval.Run, output template.Output) { r.Emit(output) }

func (c *cookbook) helpers(r *eval.Run) ruby.Helpers {
	node := c.attributes(r)
	for _, name := range slices.Sorted(maps.Keys(c.given)) {
		given := eval.NewMap(source.Span{})
		given.Map.Set(eval.Plain(name), r.FromYAML(c.given[name], nil))
		r.ReadAt(c.given[name].Span())
		node = r.Merge(node, given, true)
	}
	node = r.Input("node", r.Inputs("node.", node))
	return func(call ruby.Call) (eval.Value, bool) { return node, call.Name == "node" }
}

// attributes evaluates the attribute files, default.rb first. Other cookbooks may add to any hash.
func (c *cookbook) attributes(r *eval.Run) eval.Value {
	node := eval.NewMap(source.Span{})
	node.Map.Open = true
	node = r.Input("node", node)
	host := ruby.Helpers(func(call ruby.Call) (eval.Value, bool) {
		return node, slices.Contains([]string{"node", "default", "force_default", "normal", "set", "override", "force_override"}, call.Name)
	})
	files := slices.Clone(template.Below(c.tree, path.Join(c.dir, "attributes")))
	if at := slices.Index(files, path.Join(c.dir, "attributes/default.rb")); at > 0 {
		files = slices.Concat(files[at:at+1], files[:at], files[at+1:])
	}
	for _, name := range files {
		if path.Ext(name) != ".rb" {
			continue
		}
		program, fault := c.parsed.Get(c.tree, name, ruby.Parse)
		if fault != nil {
			c.skip(r, template.Unreadable("attribute file", "Ruby", fault))
			// It may override any value that has been read.
			return r.Opaque("attributes", fault.Span).Like(eval.Map)
		}
		r.Read(name)
		ruby.Render(r, r.Language, program, &eval.Scope{Host: host})
	}
	return node
}
