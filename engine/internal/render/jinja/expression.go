package jinja

import (
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// needed is an operand that must be defined, or Ansible and Salt fail. If the repository leaves it undefined, the user
// must be supplying it, so it is treated as unknown.
type needed struct{ value eval.Node }

func (n needed) Eval(r *eval.Run, s *eval.Scope) eval.Value { return Needed(r, r.Eval(n.value, s)) }

// Needed returns a value that has to be defined: as it is, or unknown if it is an undefined input.
func Needed(r *eval.Run, v eval.Value) eval.Value {
	if v.Kind == eval.Undefined && v.Name() != "" {
		return r.Unknown(v.Name(), v.Span())
	}
	return v
}

type tupleOf struct {
	items []eval.Node
	span  source.Span
}

func (n tupleOf) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	return tuple(n.span, r.EvalAll(n.items, s)...)
}

type comparison struct {
	left, right eval.Node
	operator    string
	span        source.Span
}

func (n comparison) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	left, right := r.Eval(n.left, s), r.Eval(n.right, s)
	if n.operator == "in" {
		return r.Contains(right, left, n.span)
	}
	return r.Compare(left, n.operator, right, n.span)
}

type member struct {
	container, key eval.Node
	span           source.Span
}

func (n member) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	container := r.Eval(n.container, s)
	return memberOf(r, container, r.Eval(n.key, s), n.span)
}

// memberOf is container[key].
func memberOf(r *eval.Run, container, key eval.Value, at source.Span) eval.Value {
	switch {
	case container.Kind == eval.Function && container.Tag == ModuleTag:
		return container.Call(r, eval.Args{Span: at, Positional: []eval.Value{key}})
	case container.Tag == tupleTag && len(container.Items()) == 2 && (key.String() == "grouper" || key.String() == "list"):
		// These are the names of the two parts of what groupby gives.
		return container.Items()[map[string]int{"list": 1}[key.String()]]
	case container.Kind == eval.String && key.Kind == eval.Int:
		container = sequence(r, container, at)
	case container.Kind == eval.Map && key.Known() && !container.Open() && key.Name() != "":
		return r.Derive(r.Member(container, key, at), key)
	}
	return r.Member(container, key, at)
}

// ModuleTag marks a function that stands for an object: it is called with the name of a member.
const ModuleTag = 2

type slicing struct {
	container eval.Node
	bounds    []eval.Node
	span      source.Span
}

func (n slicing) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	container, bounds := r.Eval(n.container, s), r.EvalAll(n.bounds, s)
	items := sequence(r, container, n.span)
	known := items.Kind == eval.List && !items.Open()
	for _, bound := range bounds {
		known = known && (bound.Kind == eval.Int || bound.Kind == eval.Null)
	}
	if !known {
		return r.Opaque("slice", n.span, append(bounds, container)...)
	}
	part := slice(items.Items(), bounds)
	if container.Kind == eval.String {
		return r.Derive(eval.NewString(r.Join(part, source.Text{})), container)
	}
	return r.Derive(eval.NewList(part, n.span), container)
}

// slice is Python's items[start:stop:step].
func slice(items, bounds []eval.Value) (part []eval.Value) {
	length := int64(len(items))
	step, low, high := max(-length-1, min(bounds[2].Int(), length+1)), int64(0), length
	ends := [2]int64{0, length}
	if step < 0 {
		low, high, ends = -1, length-1, [2]int64{length - 1, -1}
	}
	for i, bound := range bounds[:2] {
		if bound.Kind == eval.Int {
			if ends[i] = bound.Int(); ends[i] < 0 {
				ends[i] += length
			}
			ends[i] = max(low, min(ends[i], high))
		}
	}
	if step == 0 {
		step = 1
	}
	for i := ends[0]; (ends[1]-i)*step > 0; i += step {
		part = append(part, items[i])
	}
	return part
}

// sequence returns what a loop over the value goes through: a list, or something unknown.
func sequence(r *eval.Run, v eval.Value, at source.Span) eval.Value {
	var items []eval.Value
	switch {
	case v.Kind == eval.List || v.Missing():
		r.Spend(len(v.Items()))
		return v
	case v.Kind == eval.Map:
		return entryList(r, v, at, func(e eval.Entry) eval.Value { return e.Key })
	case !v.Known():
		return r.Opaque("list", at, v)
	case v.Kind == eval.String:
		r.Spend(v.Text.Len())
		for start, s := 0, v.String(); start < len(s); {
			end := start + 1 + run(s[start+1:], func(c byte) bool { return c&0xC0 == 0x80 })
			items, start = append(items, eval.NewString(v.Text.Slice(start, end))), end
		}
	}
	return r.SameSize(eval.NewList(items, at), v)
}

// entryList returns a list with an item for each member of a map.
func entryList(r *eval.Run, v eval.Value, at source.Span, item func(eval.Entry) eval.Value) eval.Value {
	list := eval.NewList(nil, at)
	list.List.Open = v.Kind != eval.Map || v.Open()
	for _, entry := range r.Entries(v, at) {
		list.List.Values = append(list.List.Values, item(entry))
	}
	return r.SameSize(list, v)
}
