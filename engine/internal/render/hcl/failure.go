package hcl

import (
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// failure is why the real tool would refuse an expression.
type failure struct {
	// succeeds is false, and remembers what would change that.
	succeeds eval.Value
	// absent is the member that was missing, if that is the reason.
	absent eval.Value
}

// fail notes a failure, and returns the unknown value that the evaluation goes on with.
func (e *evaluator) fail(at source.Span, causes ...eval.Value) eval.Value {
	const maxName = 200
	if e.failure == nil {
		e.failure = &failure{succeeds: e.Derive(eval.NewBool(false, at), causes...)}
	}
	if e.doomed() {
		return shapeless()
	}
	written := at.String()
	return e.Opaque("value", at, eval.Plain(written[:min(len(written), maxName)]))
}

// doomed reports whether the value under way will be dropped, so that neither it nor its branches matter.
func (e *evaluator) doomed() bool { return e.failure != nil && e.attempts > 0 }

// defined fails for an undefined value, and returns any other.
func (e *evaluator) defined(v eval.Value, at source.Span) eval.Value {
	if v.Kind != eval.Undefined {
		return v
	}
	if e.failure == nil {
		e.failure = &failure{succeeds: e.Defined(v, at), absent: v}
	}
	return e.fail(at)
}

// attempt evaluates a node, and keeps its failure from the enclosing expression.
func (e *evaluator) attempt(node eval.Node, s *eval.Scope) (eval.Value, *failure) {
	outer := e.failure
	e.failure, e.attempts = nil, e.attempts+1
	v := e.Eval(node, s)
	own := e.failure
	e.failure, e.attempts = outer, e.attempts-1
	return v, own
}

// succeeds returns whether an attempt succeeds. That is unknown if its value is.
func (e *evaluator) succeeds(v eval.Value, failed *failure, at source.Span) eval.Value {
	switch defined := e.Defined(v, at); {
	case failed != nil:
		return failed.succeeds
	case v.Kind == eval.Unknown && (defined.Kind == eval.Unknown || !defined.Fixed()):
		return defined.Like(eval.Bool)
	case v.Kind == eval.Unknown:
		return e.Opaque("can", at, v).Like(eval.Bool)
	case v.Name() != "":
		return eval.NewBool(true, at)
	}
	return e.Derive(eval.NewBool(true, at), v)
}

// try gives the first argument that does not fail. One that is unknown is taken not to, and the others get a variant.
func (n invocation) try(e *evaluator, s *eval.Scope) eval.Value {
	var absent eval.Value
	for i, arg := range n.args[:len(n.args)-1] {
		v, failed := e.attempt(arg, s)
		fork := eval.Fork{At: n.spans[i], Likely: true}
		if _, plain := arg.(reference); !plain && v.Kind != eval.Unknown {
			fork.Then = n.spans[i]
		}
		if slices.ContainsFunc(n.args[i+1:], hasContent) {
			fork.Else = n.spans[i+1]
		}
		// There is no doubt about a value that is known, and none of interest with only blanks to fall back on.
		succeeds := eval.NewBool(true, n.span)
		if failed != nil || v.Kind == eval.Unknown && !fork.Else.IsZero() {
			succeeds = e.succeeds(v, failed, n.spans[i])
		}
		if e.Decide(fork, succeeds) {
			return e.Fallback(absent, v)
		}
		if failed != nil && absent.Fixed() {
			absent = failed.absent
		}
	}
	return e.Fallback(absent, e.Eval(n.args[len(n.args)-1], s))
}

// hasContent reports whether a node is other than null or an empty string, list or map.
func hasContent(node eval.Node) bool {
	switch n := node.(type) {
	case eval.Literal:
		return !isBlank(n.Value)
	case eval.ListOf:
		return len(n.Items) > 0
	case object:
		return len(n.keys) > 0
	}
	return true
}

func lookup(c *call) eval.Value {
	v := c.member(c.args[0], c.args[1], c.at)
	if len(c.args) == 2 {
		return c.defined(v, c.at)
	}
	fallback := c.args[2]
	if s, ok := asString(fallback); ok && c.args[0].Tag&ofStrings != 0 {
		fallback = s
	}
	found := v.Kind != eval.Undefined
	if !isBlank(fallback) && v.Missing() {
		found = c.Decide(eval.Fork{At: c.at, Else: c.spanOf(2), Likely: true}, c.Defined(v, c.at))
	}
	if found {
		return v
	}
	return c.Fallback(v, fallback)
}

// coalesce gives the first argument that is neither null nor an empty string, or for coalescelist, an empty list.
func coalesce(c *call) eval.Value {
	args, lists := c.args, c.name == "coalescelist"
	if !lists {
		args, _ = unified(c.Run, args)
	} else if slices.ContainsFunc(args, func(v eval.Value) bool { return formOf(v) == setTag || v.Kind > eval.Unknown && v.Kind != eval.List }) {
		return c.refuse()
	}
	var absent eval.Value
	for i, v := range args {
		if !lists && v.Type() != eval.Null && v.Type() != eval.String && v.Type() != eval.Unknown {
			return c.Fallback(absent, v)
		}
		filled := c.Filled(v, c.spanOf(i))
		holds := c.Truth(filled) != eval.No
		if slices.ContainsFunc(args[i+1:], func(later eval.Value) bool { return !isBlank(later) }) {
			holds = c.Decide(eval.Fork{At: c.spanOf(i), Else: c.spanOf(i + 1), Likely: true}, filled)
		}
		if holds {
			return c.Fallback(absent, v)
		}
		if absent.Fixed() {
			absent = v
		}
	}
	return c.fail(c.at, args...)
}
