// Package gotemplate evaluates Go's templates, with the functions that Sprig and Helm add to them.
//
// The standard library parses a template, and its tree becomes one of [eval.Node]s. An [Engine] is what a tool adds to
// the language: where named templates come from, and functions of its own. Where Go would stop, as at a field of nil or
// an argument of the wrong type, the result is nil or unknown, since the user's values may differ from the tree's.
package gotemplate

import (
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// Template is the body of a file, or of a define.
type Template struct {
	// Source is its text. That of a file has its defines too.
	Source source.Text
	// Calls are the templates that it names in a template action or an include.
	Calls []string
	body  eval.Node
	blank bool
}

// Blank reports whether it has nothing but white space and comments.
func (t *Template) Blank() bool { return t.blank }

// File is a parsed text.
type File struct {
	*Template
	Defines map[string]*Template
	// Functions are the names of those that it calls, each where it is written.
	Functions []source.Text
}

// Engine is how a tool runs templates. Its zero value is Go with Sprig. Each function may be nil.
type Engine struct {
	// Lookup returns a template that another file defines, or nil.
	Lookup func(r *eval.Run, name string) *Template
	// Function is offered each call of a function, and of a template that is not defined, before the common functions are.
	Function func(Call) (eval.Value, bool)
	// Method is offered each field of a value that has a tag. The value is the call's first argument.
	Method func(Call) (eval.Value, bool)
	// Incomplete says that the values are only some of the tool's, so that a missing one prints as a hole.
	Incomplete bool
}

// frame is the engine, with the files whose defines are in force, innermost first.
type frame struct {
	*Engine
	file  *File
	outer *frame
}

// Language returns what the evaluator needs to know. It binds the inputs that are named as the Kubernetes version.
func Language() *eval.Language {
	return &eval.Language{EmptyIsFalse: true, Format: format, IsVersion: func(name string, v eval.Value) bool {
		// Most inputs are spared the closer look.
		return v.Kind < eval.List && signs.ContainsAny(strings.ToLower(name), []string{"kube", "k8s"}) && eval.NamesVersion(strings.TrimPrefix(strings.TrimPrefix(name, ".Values"), "."), v)
	}}
}

// Render returns the text that a template gives for a value of the dot. The file, which may be nil, lends its defines.
func (e *Engine) Render(r *eval.Run, t *Template, file *File, dot eval.Value) source.Text {
	return r.Capture(func() { (&frame{Engine: e, file: file}).run(r, t, dot, source.Span{}) })
}

// Expand returns the text that a string gives as a template. If it does not parse, that is reported, and it is unknown.
func (e *Engine) Expand(r *eval.Run, text source.Text, dot eval.Value) eval.Value {
	return (&frame{Engine: e}).expand(r, text, dot, text.Span())
}

func (f *frame) run(r *eval.Run, t *Template, dot eval.Value, at source.Span) {
	defer r.Enter(at)()
	r.ReadAt(t.Source.Slice(0, min(1, t.Source.Len())).Span())
	r.Eval(t.body, f.scope(dot))
}

func (f *frame) scope(dot eval.Value) *eval.Scope {
	s := &eval.Scope{Host: f}
	s.Set("$", dot)
	s.Set(".", dot)
	return s
}

func (f *frame) lookup(r *eval.Run, name string) *Template {
	for inner := f; inner != nil; inner = inner.outer {
		if inner.file != nil && inner.file.Defines[name] != nil {
			return inner.file.Defines[name]
		}
	}
	if f.Lookup == nil {
		return nil
	}
	return f.Lookup(r, name)
}

func (f *frame) expand(r *eval.Run, text source.Text, dot eval.Value, at source.Span) eval.Value {
	if r.Reserve(text.Len()); !strings.Contains(text.String(), "{{") {
		return eval.NewString(text)
	}
	node, fault := r.ParseTree(text, "Go", func(text source.Text) (eval.Node, *source.Error) {
		file, fault := Parse(text)
		return inline{file}, fault
	})
	if fault != nil {
		reason := Unreadable("value", fault)
		if reason.Span = reason.Span.Or(at); reason.IsFault() && text.Known() {
			r.Fail(reason)
		} else if reason.Limit {
			r.Skip(reason)
		}
		return r.Opaque("tpl", at, eval.NewString(text))
	}
	return r.Eval(node, f.scope(dot))
}

// inline is a template in a string, whose defines hold only within it.
type inline struct{ file *File }

func (n inline) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	outer := eval.HostOf[*frame](s)
	inner := &frame{Engine: outer.Engine, file: n.file, outer: outer}
	return eval.NewString(r.Capture(func() { inner.run(r, n.file.Template, r.Lookup(s, ".", source.Span{}), source.Span{}) }))
}

// Condition returns the value of a pipeline, which may stand between braces. One that does not parse is unknown.
func (e *Engine) Condition(r *eval.Run, text source.Text, dot eval.Value) eval.Value {
	if text = text.TrimSpace(); !strings.HasPrefix(text.String(), "{{") {
		text = source.Concat(source.Plain("{{"), text, source.Plain("}}"))
	}
	node, _ := r.ParseTree(text, "a pipeline of Go", func(text source.Text) (eval.Node, *source.Error) {
		file, fault := Parse(text)
		if fault == nil {
			if block, _ := file.body.(eval.Block); len(block) == 1 {
				if action, ok := block[0].(eval.Print); ok {
					return action.Value, nil
				}
			}
		}
		return eval.Unsupported{Text: text}, nil
	})
	return r.Eval(node, (&frame{Engine: e}).scope(dot))
}
