package puppet

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/ruby"
)

// dataType is a type with its parameters, or a reference to a resource.
type dataType struct {
	name string
	args []eval.Node
	at   source.Span
}

func (n dataType) Eval(_ *eval.Run, s *eval.Scope) eval.Value {
	return ruby.Class(source.Mapped(n.at.String(), n.at), func(r *eval.Run, v eval.Value) eval.Truth { return typing{r, s}.has(n, v) })
}

// typing answers questions about types.
type typing struct {
	*eval.Run
	scope *eval.Scope
}

// expand returns the definition of an alias, and any other type as it is.
func (t typing) expand(node eval.Node) dataType {
	n, _ := node.(dataType)
	if alias := instanceOf(t.scope).module.alias(n.name); alias != nil {
		defer t.Enter(n.at)()
		return t.expand(alias)
	}
	return n
}

// has returns whether a value is of a type.
func (t typing) has(node eval.Node, v eval.Value) eval.Truth {
	n := t.expand(node)
	defer t.Enter(n.at)()
	switch n.name {
	case "any", "data", "richdata":
		return eval.Yes
	case "undef":
		return ruby.HasKind(t.Run, v, eval.Null)
	case "optional":
		return max(ruby.HasKind(t.Run, v, eval.Null), t.hasAny(n.args, v))
	case "notundef":
		return min(eval.Yes-ruby.HasKind(t.Run, v, eval.Null), t.hasAny(n.args, v))
	case "variant":
		return t.hasAny(n.args, v)
	case "sensitive":
		// Sensitive values are kept unwrapped.
		return min(t.hasAny(n.args, v), eval.Maybe)
	}
	kinds := kindsOf(n.name)
	if kinds == nil {
		return min(eval.Yes-ruby.HasKind(t.Run, v, eval.Null), eval.Maybe)
	}
	truth := ruby.HasKind(t.Run, v, kinds...)
	if truth == eval.No {
		return eval.No
	}
	return min(truth, t.fits(n, v))
}

func (t typing) hasAny(types []eval.Node, v eval.Value) eval.Truth {
	if len(types) == 0 {
		return eval.Yes
	}
	truth := eval.No
	for _, node := range types {
		truth = max(truth, t.has(node, v))
	}
	return truth
}

func kindsOf(name string) []eval.Kind {
	switch name {
	case "string", "enum", "pattern":
		return []eval.Kind{eval.String}
	case "integer":
		return []eval.Kind{eval.Int}
	case "float":
		return []eval.Kind{eval.Float}
	case "numeric":
		return []eval.Kind{eval.Int, eval.Float}
	case "boolean":
		return []eval.Kind{eval.Bool}
	case "scalar", "scalardata":
		return []eval.Kind{eval.String, eval.Int, eval.Float, eval.Bool}
	case "array", "tuple":
		return []eval.Kind{eval.List}
	case "hash", "struct":
		return []eval.Kind{eval.Map}
	case "collection":
		return []eval.Kind{eval.List, eval.Map}
	}
	switch {
	case strings.HasPrefix(name, "stdlib::port"), name == "stdlib::httpstatus":
		return []eval.Kind{eval.Int}
	case strings.HasPrefix(name, "stdlib::"):
		return []eval.Kind{eval.String}
	}
	return nil
}

// fits returns whether a value of the right kind is within a type's parameters.
func (t typing) fits(n dataType, v eval.Value) eval.Truth {
	switch {
	case len(n.args) == 0 && !strings.Contains(n.name, "::"):
		return eval.Yes
	case !v.Known():
		return eval.Maybe
	case n.name == "enum" || n.name == "pattern":
		truth := eval.No
		for _, option := range t.EvalAll(n.args, t.scope) {
			if n.name == "pattern" {
				option = pattern(option)
			}
			truth = max(truth, t.Truth(ruby.Matches(t.Run, v.Bare(), option, n.at)))
		}
		return truth
	case n.name == "integer" || n.name == "float":
		return t.between(v, n.args)
	case n.name == "string":
		return t.between(t.Length(v, n.at), n.args)
	case n.name == "array":
		truth := t.between(t.Length(v, n.at), n.args[1:])
		for _, item := range v.Items() {
			truth = min(truth, t.has(n.args[0], item))
		}
		return truth
	}
	return eval.Maybe
}

func (t typing) between(v eval.Value, bounds []eval.Node) eval.Truth {
	for i, bound := range t.EvalAll(bounds, t.scope) {
		if order, ok := eval.Order(v, bound); ok && (i == 0 && order < 0 || i == 1 && order > 0) {
			return eval.No
		}
	}
	return eval.Yes
}

// admits reports whether a type has values of a kind.
func (t typing) admits(node eval.Node, kind eval.Kind) bool {
	if kind == eval.Null {
		return node == nil || t.has(node, eval.Value{}) != eval.No
	}
	return t.has(node, eval.Value{Kind: eval.Unknown}.Like(kind)) != eval.No
}

// kinds returns the kinds that a type has values of, other than undef.
func (t typing) kinds(node eval.Node) []eval.Kind {
	return slices.DeleteFunc([]eval.Kind{eval.Bool, eval.Int, eval.Float, eval.String, eval.List, eval.Map}, func(kind eval.Kind) bool { return !t.admits(node, kind) })
}

// example returns an unknown value of a type, other than undef.
func (t typing) example(node eval.Node) eval.Value {
	v := eval.Value{Kind: eval.Unknown}
	if kinds := t.kinds(node); len(kinds) == 1 {
		return v.Like(kinds[0])
	}
	return v.Like(eval.Unknown)
}

// options returns the strings of an Enum, and nil for any other type.
func (t typing) options(node eval.Node) []eval.Value {
	n := t.expand(node)
	defer t.Enter(n.at)()
	switch {
	case n.name == "optional" && len(n.args) == 1:
		return t.options(n.args[0])
	case n.name == "enum":
		return t.EvalAll(n.args, t.scope)
	}
	return nil
}
