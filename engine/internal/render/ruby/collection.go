package ruby

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

func (c Call) list() (eval.Value, bool) {
	if c.Self.Kind == eval.Unknown && c.Name == "+" && c.Arg(0).Kind == eval.List {
		return c.On(c.On(eval.NewList(nil, c.At), "+", c.Self), "+", c.Arg(0)), true
	}
	if c.Self.Kind != eval.List || c.Block != nil {
		return eval.Value{}, false
	}
	list := c.Copy(c.Self.Bare())
	items := list.List.Values
	switch c.Name {
	case "to_a", "entries":
	case "+":
		list.List.Extend(c.Run, c.Arg(0))
	case "|", "union":
		return c.On(c.On(list, "+", c.Arg(0)), "uniq"), true
	case "-", "&":
		list.List.Values = slices.DeleteFunc(items, func(v eval.Value) bool { return c.among(c.Arg(0).Items(), v) == (c.Name == "-") })
		if c.Name == "&" {
			list.List.Values = c.unique(list.Items())
		}
		return list, c.Arg(0).Kind == eval.List && c.Arg(0).Known()
	case "join", "*":
		flat := c.On(list, "flatten")
		return eval.NewString(c.Join(flat.Items(), c.Arg(0).Text)), !c.Arg(0).IsNumber()
	case "flatten":
		list.List = &eval.Items{}
		depth := int64(eval.MaxDepth)
		if len(c.Args) > 0 {
			depth = c.Arg(0).Int()
		}
		c.flatten(list.List, c.Self, depth)
	case "compact":
		list.List.Values = slices.DeleteFunc(items, func(v eval.Value) bool { return v.Kind == eval.Null })
	case "sort":
		slices.SortStableFunc(items, c.order)
	case "reverse":
		slices.Reverse(items)
	case "uniq":
		list.List.Values = c.unique(items)
	default:
		return c.nonListResult()
	}
	return list, true
}

// nonListResult implements the methods of a list that give something other than a list of its items.
func (c Call) nonListResult() (eval.Value, bool) {
	zero := eval.NewInt(0, c.At)
	switch c.Name {
	case "first", "take":
		if len(c.Args) > 0 {
			return c.With(zero, c.Arg(0)).slice()
		}
		return c.member(c.Self, zero), true
	case "last":
		return c.member(c.Self, eval.NewInt(-1, c.At)), len(c.Args) == 0
	case "drop":
		return c.With(c.Arg(0), c.Length(c.Self, c.At)).slice()
	case "min":
		return c.On(c.On(c.Self, "sort"), "first"), allKnown(c.Self.Items())
	case "max":
		return c.On(c.On(c.Self, "sort"), "last"), allKnown(c.Self.Items())
	case "any?", "none?", "all?":
		return c.quantify(), len(c.Args) == 0
	case "to_h":
		hash := eval.NewMap(c.At)
		for _, pair := range c.Self.Items() {
			hash.Map.Set(c.member(pair, zero), c.member(pair, eval.NewInt(1, c.At)))
		}
		return hash, true
	}
	return eval.Value{}, false
}

func allKnown(values []eval.Value) bool {
	return !slices.ContainsFunc(values, func(v eval.Value) bool { return !v.Known() })
}

func (c Call) quantify() eval.Value {
	all := c.Name == "all?"
	answer := eval.NewBool(all, c.At)
	for _, item := range c.Self.Items() {
		truth := func() eval.Value { return c.Bool(item, c.At) }
		if all {
			answer = c.Both(answer, truth, c.At)
		} else {
			answer = c.Either(answer, truth, c.At)
		}
	}
	if c.Name == "none?" {
		return c.Not(answer, c.At)
	}
	return answer
}

func (c Call) among(items []eval.Value, v eval.Value) bool {
	return slices.ContainsFunc(items, func(item eval.Value) bool { return c.Same(item, v) == eval.Yes })
}

func (c Call) unique(items []eval.Value) []eval.Value {
	seen := map[string]bool{}
	return slices.DeleteFunc(items, func(v eval.Value) bool {
		key := inspect(c.Run, v).String()
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}

func (c Call) flatten(into *eval.Items, list eval.Value, depth int64) {
	defer c.Enter(list.Span())()
	c.Spend(len(list.Items()))
	into.Open = into.Open || list.Open()
	for _, item := range list.Items() {
		switch kind := item.Type(); {
		case depth > 0 && item.Kind == eval.List:
			c.flatten(into, item, depth-1)
		case depth > 0 && (kind == eval.List || kind == eval.Unknown && !list.Open()):
			into.Extend(c.Run, item)
		default:
			into.Values = append(into.Values, item)
		}
	}
}

// order is Ruby's <=>. Holes sort by their names.
func (c Call) order(a, b eval.Value) int {
	defer c.Enter(c.At)()
	if order, ok := eval.Order(a, b); ok {
		return order
	}
	return cmp.Or(slices.CompareFunc(a.Items(), b.Items(), c.order), strings.Compare(a.String(), b.String()))
}

func (c Call) hash() (eval.Value, bool) {
	merges := c.Name == "merge" || c.Name == "+"
	if c.Block != nil || c.Self.Kind != eval.Map && (c.Self.Kind != eval.Unknown || !merges || c.Arg(0).Kind != eval.Map) {
		return eval.Value{}, false
	}
	switch c.Name {
	case "to_h":
		return c.Self, true
	case "merge", "+":
		merged := c.Self
		for _, more := range c.Args {
			merged = c.Merge(merged, more, false)
		}
		return merged, true
	case "keys":
		return c.members(func(key, _ eval.Value) eval.Value { return key }), true
	case "values":
		return c.members(func(_, item eval.Value) eval.Value { return item }), true
	case "to_a", "sort", "first":
		return c.On(c.members(c.element), c.Name, c.Args...), true
	case "any?":
		return c.Filled(c.Self, c.At), true
	case "compact":
		return c.without(func(e eval.Entry) bool { branchOnOptional(c.Run, e); return e.Value.Kind == eval.Null }), true
	case "except":
		return c.without(func(e eval.Entry) bool { return c.among(c.Args, e.Key) }), allKnown(c.Args)
	}
	return eval.Value{}, false
}

func (c Call) members(pick func(key, item eval.Value) eval.Value) eval.Value {
	list := eval.NewList(nil, c.At)
	list.List.Open = c.partial()
	for _, entry := range c.Entries(c.Self, c.At) {
		put(list, entry.Key, pick(entry.Key, entry.Value))
	}
	return list
}

func (c Call) without(drop func(eval.Entry) bool) eval.Value {
	kept := c.emptied()
	for _, entry := range c.Entries(c.Self, c.At) {
		if !drop(entry) {
			put(kept, entry.Key, entry.Value)
		}
	}
	return kept
}

// changes reports whether a method changes its receiver.
func changes(name string) bool {
	switch name {
	case "<<", "push", "append", "unshift", "prepend", "concat", "insert", "[]=", "store", "update", "delete", "delete_if",
		"delete_at", "keep_if", "clear", "replace", "pop", "shift", "fill":
		return true
	}
	return strings.HasSuffix(name, "!")
}

// change applies a method that changes a list or map.
func (c Call) change() eval.Value {
	list, hash := c.Self.List, c.Self.Map
	switch name := c.Name; {
	case list != nil && (name == "<<" || name == "push" || name == "append"):
		list.Extend(c.Run, eval.NewList(c.Args, c.At))
	case list != nil && name == "concat":
		list.Extend(c.Run, c.Arg(0))
	case list != nil && (name == "unshift" || name == "prepend"):
		c.replaceMembers(c.On(eval.NewList(c.Args, c.At), "+", c.Self))
	case list != nil && name == "delete":
		c.replaceMembers(c.On(c.Self, "-", eval.NewList(c.Args, c.At)))
	case list != nil && !list.Open && len(list.Values) > 0 && len(c.Args) == 0 && (name == "pop" || name == "shift"):
		return c.takeEnd()
	case hash != nil && (name == "[]=" || name == "store"):
		hash.Set(c.Arg(0), c.Arg(1))
	case hash != nil && name == "delete" && c.Arg(0).Known():
		v := c.member(c.Self, c.Arg(0))
		hash.Delete(c.Run, c.Arg(0).String())
		return v
	default:
		c.replaceMembers(c.changed())
	}
	return c.Self
}

func (c Call) takeEnd() (v eval.Value) {
	list := c.Self.List
	if last := len(list.Values) - 1; c.Name == "pop" {
		v, list.Values = list.Values[last], list.Values[:last]
	} else {
		v, list.Values = list.Values[0], list.Values[1:]
	}
	return v
}

// changed returns the receiver's new value, computed by the non-mutating form of the method.
func (c Call) changed() eval.Value {
	switch c.Name {
	case "update":
		c.Name = "merge"
	case "delete_if":
		c.Name = "reject"
	case "keep_if":
		c.Name = "select"
	case "replace":
		return c.Arg(0)
	}
	if c.Name = strings.TrimSuffix(c.Name, "!"); changes(c.Name) {
		return c.Foreign(c.Self)
	}
	return c.Send()
}

// replaceMembers replaces the receiver's members. If v is not of its kind, they are no longer known.
func (c Call) replaceMembers(v eval.Value) {
	if v.Kind != c.Self.Kind {
		v = c.Opaque(c.Name, c.At, c.Self)
	}
	if c.Self.Kind == eval.List {
		var items eval.Items
		items.Extend(c.Run, v)
		*c.Self.List = items
		return
	}
	var members eval.Members
	members.Update(c.Run, v)
	*c.Self.Map = members
}
