package erb

import (
	"path"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/ruby"
	"github.com/kubevet/kubevet/engine/internal/render/scriptlet"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// job gives templates the properties of a BOSH job's spec.
type job struct {
	*project
	spec template.Parsed[*yaml.Node]
}

func (*job) trim() scriptlet.Trim { return scriptlet.Dashes }

func (j *job) helpers(*eval.Run) ruby.Helpers {
	return func(c ruby.Call) (eval.Value, bool) {
		switch c.Name {
		case "p":
			return required(c, j.property(c, c.Arg(0))), true
		case "if_p":
			values, set := make([]eval.Value, len(c.Args)), eval.NewBool(true, c.At)
			for i, name := range c.Args {
				values[i] = j.property(c, name)
				set = c.Both(set, func() eval.Value { return c.NotNull(values[i], c.At) }, c.At)
			}
			return conditional(c.With(values...), set), true
		case "if_link":
			link := c.Input("the link "+c.Arg(0).String(), eval.Value{})
			return conditional(c.With(c.Opaque("link", c.At, c.Arg(0))), c.NotNull(link, c.At)), true
		}
		return eval.Value{}, false
	}
}

// required returns the value of p. One without a default is set by every deployment.
func required(c ruby.Call, v eval.Value) eval.Value {
	switch {
	case v.Kind != eval.Null:
		return v
	case len(c.Args) > 1:
		return c.Fallback(v, c.Arg(1))
	}
	return c.Opaque("p", c.At, c.Arg(0))
}

// conditional runs the call's block if a condition holds, and returns what "else" is called on.
func conditional(c ruby.Call, condition eval.Value) eval.Value {
	holds := c.Block != nil && c.Decide(eval.Fork{At: c.At, Then: c.Block.Span, Else: c.At}, condition)
	if holds {
		c.Block.Yield(c.Args...)
	}
	return ruby.Object(func(otherwise ruby.Call) eval.Value {
		if !holds && otherwise.Name == "else" && otherwise.Block != nil {
			otherwise.Block.Yield()
		}
		return eval.Value{}
	})
}

// property returns the user's value of a property, or its default, or nil.
func (j *job) property(c ruby.Call, name eval.Value) eval.Value {
	if name.Kind != eval.String || !name.Known() {
		return c.Opaque("p", name.Span(), name)
	}
	steps := strings.Split(name.String(), ".")
	node := j.given[name.String()]
	if node == nil {
		node = j.given[steps[0]].Get(steps[1:]...)
	}
	if node == nil {
		spec, fault := j.spec.Get(j.tree, path.Join(j.dir, "spec"), template.FirstDocument)
		if fault != nil {
			j.skip(c.Run, template.Unreadable("spec", "YAML", fault))
			return c.Opaque("p", name.Span(), name)
		}
		node = spec.Get("properties", name.String(), "default")
	}
	c.ReadAt(node.Span())
	return ruby.Used(c.Input(name.String(), c.FromYAML(node, nil)), c.At)
}

// emit takes the command lines out of a configuration for bpm, the process manager.
func (*job) emit(r *eval.Run, output template.Output) {
	if output.Name != "bpm.yml" {
		r.Emit(output)
		return
	}
	documents, fault := r.ParseYAML(output.Text)
	if fault != nil {
		r.SkipRendered(template.Unreadable("template's output", "YAML", fault))
	}
	for _, document := range documents {
		for _, process := range document.Get("processes").Elements() {
			if component := naming.Program(process.Get("executable").String()); component != "" {
				flags := r.Join(r.FromYAML(process.Get("args"), nil).Items(), source.Plain("\n"))
				r.Emit(template.Output{ID: output.ID + ":" + process.Get("name").String(), Template: output.Template, Name: template.ExtraFlags, Component: component, Text: flags})
			}
		}
	}
}
