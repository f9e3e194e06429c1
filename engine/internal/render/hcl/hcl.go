// Package hcl is the language of Terraform and OpenTofu: expressions, templates, types and functions.
//
// HashiCorp's library parses it. The evaluation is this package's own, so that each byte keeps its place, what is
// not known is a hole, and each branch is a variant. An expression that the real tool would refuse has an unknown
// value. Modules, variables and resources are the business of a [Host].
package hcl

import (
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// Language returns a new description of the language, for [eval.Job].
func Language() *eval.Language {
	return &eval.Language{Null: "null", Format: func(r *eval.Run, v eval.Value) source.Text {
		if v.Kind == eval.Bool {
			return v.Text
		}
		return r.Opaque("string", v.Span(), v).Text
	}}
}

// Host is the module that an expression stands in.
type Host interface {
	// Resolve gives the value of the first used names of a reference, such as var.x or module.m.out, and uses at
	// least one. An undefined value is an error that try() catches.
	Resolve(r *eval.Run, names []string, at source.Span) (v eval.Value, used int)
	// File returns the file at a path, as file() is given it, or nil if it is not known or not in the tree.
	File(r *eval.Run, path eval.Value) *source.File
	// Files lists the files below a folder, relative to it. ok is false if that cannot be told.
	Files(r *eval.Run, folder eval.Value) (names []string, ok bool)
	// Rendered is told of each file that templatefile() has made a string of.
	Rendered(file *source.File)
}

// evaluator is the state of one evaluation of an expression or a template.
type evaluator struct {
	*eval.Run
	host Host
	// failure is the first reason why the real tool would refuse the expression, if there is one.
	failure *failure
	// attempts counts the enclosing calls of try() and can().
	attempts int
}

func evaluatorOf(s *eval.Scope) *evaluator { return eval.HostOf[*evaluator](s) }

func (e *evaluator) evaluate(n eval.Node) eval.Value { return e.Eval(n, &eval.Scope{Host: e}) }

// Eval evaluates an expression. A nil one is null.
func Eval(r *eval.Run, e *Expression, host Host) eval.Value {
	if e == nil {
		return eval.Value{}
	}
	defer r.Enter(e.span)()
	return (&evaluator{Run: r, host: host}).evaluate(e.node)
}

// Template renders a text as templatefile() does. A name that vars lacks is unknown, and so is the result of a text
// that does not parse, which is reported.
func Template(r *eval.Run, text source.Text, vars eval.Value, host Host) eval.Value {
	return (&evaluator{Run: r, host: host}).render(text, vars)
}

// IsTemplate reports whether a text parses as a template.
func IsTemplate(r *eval.Run, text source.Text) bool {
	_, fault := r.ParseTree(text, "HCL", parseTemplate)
	return fault == nil
}

func (e *evaluator) render(text source.Text, vars eval.Value) eval.Value {
	defer e.Enter(text.Span())()
	tree, fault := e.ParseTree(text, "HCL", parseTemplate)
	if fault != nil {
		e.Skip(template.Unreadable("template", "HCL", fault))
		return e.fail(text.Span())
	}
	inner := &evaluator{Run: e.Run, host: templateHost{e.host, vars}, failure: e.failure, attempts: e.attempts}
	v := inner.evaluate(tree)
	e.failure = inner.failure
	return v
}

// templateHost gives a template its variables, and none of the module's names.
type templateHost struct {
	Host
	vars eval.Value
}

func (h templateHost) Resolve(r *eval.Run, names []string, at source.Span) (eval.Value, int) {
	v := r.Member(h.vars, eval.Plain(names[0]), at)
	if _, given := h.vars.Map.Get(names[0]); !given && v.Missing() && h.vars.Kind != eval.Unknown {
		return r.Unknown(names[0], at), 1
	}
	return v, 1
}
