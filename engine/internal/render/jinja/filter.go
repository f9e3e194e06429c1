package jinja

import (
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// filter applies a filter.
func (o operation) filter() eval.Value {
	defer o.Enter(o.Span)()
	if o.name == "default" || o.name == "d" {
		return o.orDefault()
	}
	o.subject = Needed(o.Run, o.subject)
	for _, group := range []func(operation) (eval.Value, bool){
		operation.valueFilter, operation.textFilter, operation.listFilter, operation.numberFilter, operation.dataFilter, operation.mapFilter,
		operation.pathFilter, operation.testAsFilter,
	} {
		if v, ok := group(o); ok {
			return o.Derive(v, o.operands()...)
		}
	}
	return o.unknown()
}

// testAsFilter applies a test as a filter, as Ansible allowed before 2.9. It ran on Python 2, which compares any two versions.
func (o operation) testAsFilter() (eval.Value, bool) {
	if o.name == "version" || o.name == "version_compare" {
		return o.versionTest(o.subject, false), true
	}
	return o.test()
}

func (o operation) orDefault() eval.Value {
	fallback := o.Or(0, "default_value", eval.NewString(source.Mapped("", o.Span)))
	switch {
	case o.subject.Kind == eval.Undefined:
		return o.Fallback(o.subject, fallback)
	case o.flag(1, "boolean") && o.Truth(o.subject) == eval.No:
		return o.Fallback(o.subject, fallback)
	}
	return o.subject
}

func (o operation) valueFilter() (eval.Value, bool) {
	v := o.subject
	switch o.name {
	case "mandatory", "safe":
		return v, true
	case "length", "count":
		return o.Length(v, o.Span), true
	case "bool", "to_bool":
		if v.Kind == eval.Unknown {
			return o.Bool(v, o.Span), true
		}
		switch strings.ToLower(v.String()) {
		case "true", "yes", "on", "1":
			return o.Switch(v, true, o.Span), true
		}
		return o.Switch(v, false, o.Span), v.Text.Known()
	case "ternary":
		if forNone := o.arg(2, "none_val"); v.Kind == eval.Null && forNone.Kind != eval.Null {
			return forNone, true
		}
		yes, no := o.arg(0, "true_val"), o.arg(1, "false_val")
		if o.Decide(eval.Fork{At: o.Span, Then: o.Span, Else: o.Span}, v) {
			return yes, true
		}
		return no, true
	case "type_debug":
		name, ok := map[eval.Kind]string{
			eval.Null: "NoneType", eval.Bool: "bool", eval.Int: "int", eval.Float: "float", eval.List: "list", eval.Map: "dict",
		}[v.Kind]
		if v.Kind == eval.String && o.engine == ModernAnsible {
			// Earlier releases have several names for a string, by where it comes from.
			name, ok = "str", true
		}
		return eval.NewString(source.Mapped(name, o.Span)), ok
	}
	return eval.Value{}, false
}

// Filter applies one of Ansible's filters by name.
func Filter(r *eval.Run, name string, subject eval.Value, at source.Span, args ...eval.Value) eval.Value {
	return operation{r, eval.Args{Span: at, Positional: args}, name, subject, AnyAnsible}.filter()
}
