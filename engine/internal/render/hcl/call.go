package hcl

import (
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// invocation is a call as it is written.
type invocation struct {
	name  string
	args  []eval.Node
	spans []source.Span
	// expands says that the last argument is followed by "...".
	expands bool
	span    source.Span
}

// call is a call of a function, with arguments that fit its parameters.
type call struct {
	*evaluator
	name  string
	args  []eval.Value
	spans []source.Span
	at    source.Span
}

// parameter is what a function takes in one position. If an argument is not as well known as its parameter
// demands, the result is unknown.
type parameter uint8

const (
	anything parameter = iota
	// text is a string that may have holes, or be one.
	text
	// word is a string without holes.
	word
	number
	integer
	// list may be open or unknown, and so may table, which is a map.
	list
	table
	// closed is a list whose length is known.
	closed

	optional parameter = 1 << 6
	// repeated takes the remaining arguments, if there are any.
	repeated parameter = 1 << 7
)

type builtin struct {
	apply func(c *call) eval.Value
	// result is the kind that the result has even if it is unknown.
	result     eval.Kind
	parameters []parameter
}

func (n invocation) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	e := evaluatorOf(s)
	switch {
	case n.expands || len(n.args) == 0:
	case n.name == "try":
		return n.try(e, s)
	case n.name == "can" && len(n.args) == 1:
		v, failed := e.attempt(n.args[0], s)
		return e.succeeds(v, failed, n.span)
	}
	c := &call{evaluator: e, name: n.name, args: r.EvalAll(n.args, s), spans: n.spans, at: n.span}
	f, supported := functions()[n.name]
	if e.doomed() {
		return shapeless()
	}
	if !supported {
		return c.opaque()
	}
	if n.expands {
		last := c.args[len(c.args)-1]
		if last.Kind != eval.List && last.Kind != eval.Unknown {
			return e.fail(n.span, last)
		}
		if isOpen(last) && n.name != "merge" && n.name != "concat" {
			return c.opaque().Like(f.result)
		}
		if c.args = append(c.args[:len(c.args)-1], itemsOf(r, last)...); last.Open() {
			c.args = append(c.args, r.Opaque("more", n.span, last))
		}
	}
	return c.run(f)
}

func (c *call) run(f builtin) eval.Value {
	c.Spend(len(c.args))
	given, known := slices.Clone(c.args), true
	if len(given) < len(f.parameters) && f.parameters[len(given)]&(optional|repeated) == 0 {
		return c.refuse()
	}
	for i, arg := range given {
		p := f.parameters[min(i, len(f.parameters)-1)]
		v, fits := c.fit(arg, p&^(optional|repeated))
		if fits == eval.No || i >= len(f.parameters) && p&repeated == 0 {
			return c.refuse()
		}
		c.args[i], known = v, known && fits == eval.Yes
	}
	if !known {
		return c.Opaque(c.name, c.at, given...).Like(f.result)
	}
	v := f.apply(c)
	if f.result != eval.Unknown {
		v = v.Like(f.result)
	}
	if v.Pinned() {
		return v
	}
	return c.Derive(v, given...)
}

// fit converts an argument. It is Maybe if too little is known of it.
func (c *call) fit(v eval.Value, p parameter) (eval.Value, eval.Truth) {
	ok, known := true, true
	switch p {
	case text, word:
		if v, ok = asString(v); v.Kind == eval.Unknown {
			v.Kind = eval.String
		}
		c.Spend(v.Text.Len() / 32)
		known = p == text || v.Known()
	case number, integer:
		v, ok = asNumber(v)
		ok, known = ok && (p == number || v.Kind != eval.Float), v.IsNumber()
	case list, closed:
		ok, known = v.Kind == eval.List || v.Kind == eval.Unknown, p == list || !isOpen(v)
	case table:
		ok = v.Kind == eval.Map || v.Kind == eval.Unknown
	}
	switch {
	case !ok:
		return v, eval.No
	case !known:
		return v, eval.Maybe
	}
	return v, eval.Yes
}

func (c *call) opaque() eval.Value { return c.Opaque(c.name, c.at, c.args...) }

func (c *call) refuse() eval.Value { return c.fail(c.at, c.args...) }

// spanOf returns where an argument is written.
func (c *call) spanOf(i int) source.Span { return c.spans[min(i, len(c.spans)-1)] }

func (c *call) string(t source.Text) eval.Value { return stringAt(t, c.at) }

// list returns a list whose items are converted to one type.
func (c *call) list(items []eval.Value, open bool) eval.Value {
	v, ok := asCollection(c.Run, c.tuple(items, open), collectionTag)
	if !ok {
		return c.refuse()
	}
	return v
}

// stringList is list for a function that always gives strings.
func (c *call) stringList(items []eval.Value, open bool) eval.Value {
	v := c.tuple(items, open)
	v.Tag = collectionTag | ofStrings
	return v
}

func (c *call) tuple(items []eval.Value, open bool) eval.Value {
	return openIf(c.Run, eval.NewList(items, c.at), open)
}

// like returns a list or a tuple, whichever the original is.
func (c *call) like(original eval.Value, items []eval.Value) eval.Value {
	v := c.tuple(items, isOpen(original))
	v.Tag = min(formOf(original), collectionTag) | original.Tag&ofStrings
	return v
}
