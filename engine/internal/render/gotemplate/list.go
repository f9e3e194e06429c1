package gotemplate

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

func listFunctions() map[string]function {
	list := function{0, func(c Call) eval.Value { return eval.NewList(slices.Clone(c.Args), c.Span) }}
	push := function{2, func(c Call) eval.Value { return c.concat(c.Args[0], eval.NewList(c.Args[1:2], c.Span)) }}
	return map[string]function{
		"list": list, "tuple": list, "append": push, "push": push,
		"prepend": {2, func(c Call) eval.Value { return c.concat(eval.NewList(c.Args[1:2], c.Span), c.Args[0]) }},
		"concat":  {0, func(c Call) eval.Value { return c.concat(c.Args...) }},
		"len":     {1, Call.length}, "index": {1, Call.index}, "slice": {1, Call.slice},
		"first": {1, Call.end}, "last": {1, Call.end},
		"has":       {2, func(c Call) eval.Value { return c.Contains(c.Args[1], c.Args[0], c.Span) }},
		"toStrings": {1, func(c Call) eval.Value { return c.strings(c.Args[0]) }},
		"sortAlpha": {1, Call.sortAlpha},
		"rest":      rearrange(func(_ Call, items []eval.Value) []eval.Value { return items[min(1, len(items)):] }),
		"initial":   rearrange(func(_ Call, items []eval.Value) []eval.Value { return items[:max(0, len(items)-1)] }),
		"reverse":   rearrange(func(_ Call, items []eval.Value) []eval.Value { slices.Reverse(items); return items }),
		"uniq":      rearrange(Call.unique),
		"compact": rearrange(func(c Call, items []eval.Value) []eval.Value {
			return slices.DeleteFunc(items, func(item eval.Value) bool { return c.Truth(item) == eval.No })
		}),
		"without": rearrange(func(c Call, items []eval.Value) []eval.Value {
			return slices.DeleteFunc(items, func(item eval.Value) bool { return c.isAmong(item, c.Args[1:]) })
		}),
		"until": {1, Call.until}, "untilStep": {3, Call.until},
	}
}

// rearrange is a function that makes a list of some of the items of its first argument. It may change what it is given.
func rearrange(pick func(Call, []eval.Value) []eval.Value) function {
	return function{1, func(c Call) eval.Value {
		list := c.Args[0]
		if list.Kind != eval.List || list.Open() && (c.Name == "rest" || c.Name == "initial") || c.Name == "without" && !c.known() {
			return c.Unknown()
		}
		c.Spend(len(list.Items()))
		result := eval.NewList(pick(c, slices.Clone(list.Items())), list.Span())
		result.List.Open = list.Open()
		return c.Derive(result, list)
	}}
}

func (c Call) isAmong(item eval.Value, others []eval.Value) bool {
	return slices.ContainsFunc(others, func(other eval.Value) bool { return c.Same(item, other) == eval.Yes })
}

func (c Call) unique(items []eval.Value) (kept []eval.Value) {
	alike := map[string][]eval.Value{}
	for _, item := range items {
		if key := item.String(); !c.isAmong(item, alike[key]) {
			kept, alike[key] = append(kept, item), append(alike[key], item)
		}
	}
	return kept
}

func (c Call) concat(lists ...eval.Value) eval.Value {
	all := eval.NewList(nil, c.Span)
	for _, list := range lists {
		if !isNil(list) {
			all.List.Extend(c.Run, list)
		}
	}
	return c.Derive(all, lists...)
}

func (c Call) length() eval.Value {
	switch v := c.Args[0]; {
	case v.Kind == eval.String && v.Known():
		return c.SameSize(eval.NewInt(int64(v.Text.Len()), c.Span), v)
	case isNil(v):
		return c.SameSize(eval.NewInt(0, c.Span), v)
	}
	return c.Length(c.Args[0], c.Span)
}

func (c Call) index() eval.Value {
	v := c.Args[0]
	for _, key := range c.Args[1:] {
		if key.IsNumber() && v.Kind == eval.List {
			key = eval.NewInt(key.Int(), key.Span())
		}
		v = c.member(v, key)
	}
	return v
}

// end returns the first or the last item.
func (c Call) end() eval.Value {
	if c.Name == "first" {
		return c.member(c.Args[0], eval.NewInt(0, c.Span))
	}
	return c.member(c.Args[0], eval.NewInt(-1, c.Span))
}

func (c Call) slice() eval.Value {
	v := c.Args[0]
	size := len(v.Items()) + v.Text.Len()
	bounds := []int{0, size}
	for i, bound := range c.Args[1:min(3, len(c.Args))] {
		bounds[i] = int(bound.Int())
	}
	switch {
	case !c.known() || bounds[0] < 0 || bounds[0] > bounds[1] || bounds[1] > size:
	case v.Kind == eval.String:
		return c.textResult(v.Text.Slice(bounds[0], bounds[1]))
	case v.Kind == eval.List:
		return c.Derive(eval.NewList(slices.Clip(v.Items()[bounds[0]:bounds[1]]), v.Span()), v)
	}
	return c.Unknown()
}

func (c Call) sortAlpha() eval.Value {
	list := c.strings(c.Args[0])
	slices.SortStableFunc(list.Items(), func(a, b eval.Value) int { return strings.Compare(a.String(), b.String()) })
	return list
}

func (c Call) until() eval.Value {
	switch {
	case !c.known():
		return c.Unknown()
	case c.Name == "untilStep":
		return c.result(sequence(c.Run, c.Args[0].Int(), c.Args[1].Int(), c.Args[2].Int(), c.Span))
	case c.Args[0].Int() < 0:
		return c.result(sequence(c.Run, 0, c.Args[0].Int(), -1, c.Span))
	}
	return c.result(sequence(c.Run, 0, c.Args[0].Int(), 1, c.Span))
}

// sequence lists the numbers from start up to end, or down to it.
func sequence(r *eval.Run, start, end, step int64, at source.Span) eval.Value {
	var items []eval.Value
	for i := start; step > 0 && i < end || step < 0 && i > end; i += step {
		// An item is far larger than a few bytes of text.
		r.Spend(8)
		items = append(items, eval.NewInt(i, at))
	}
	return eval.NewList(items, at)
}
