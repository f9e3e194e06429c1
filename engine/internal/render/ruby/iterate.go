package ruby

import (
	"slices"

	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// iterate has the methods that run a block for each member. They take unknown receivers too.
func (c Call) iterate() (eval.Value, bool) {
	if kind := c.Self.Kind; c.Block == nil || kind != eval.List && kind != eval.Map && kind != eval.Unknown {
		return eval.Value{}, false
	}
	switch c.Name {
	case "each", "each_pair":
		c.each(func(key, item eval.Value) { c.yield(key, item) })
	case "each_key":
		c.each(func(key, _ eval.Value) { c.Block.Yield(key) })
	case "each_value":
		c.each(func(_, item eval.Value) { c.Block.Yield(item) })
	case "each_with_index":
		c.eachWithIndex()
	case "map", "collect":
		return c.collect(), true
	case "flat_map":
		return c.On(c.collect(), "flatten", eval.NewInt(1, c.At)), true
	case "filter_map":
		return c.On(c.collect(), "compact"), true
	case "select", "filter", "find_all", "keep_if":
		return c.filter(true), true
	case "reject", "delete_if":
		return c.filter(false), true
	case "find", "detect":
		return c.On(c.On(c.filter(true), "to_a"), "first"), true
	case "count":
		return c.Length(c.filter(true), c.At), true
	case "any?", "all?", "none?":
		return c.On(c.collect(), c.Name), true
	case "each_with_object":
		c.each(func(key, item eval.Value) { c.Block.Yield(c.element(key, item), c.Arg(0)) })
		return c.Arg(0), true
	case "reduce", "inject":
		return c.reduce(), true
	case "sort_by":
		return c.sortBy()
	case "to_h":
		return c.On(c.collect(), "to_h"), true
	case "transform_values", "transform_keys":
		return c.transform(), true
	default:
		return eval.Value{}, false
	}
	return c.Self, true
}

func (c Call) each(visit func(key, item eval.Value)) { c.Each(c.Self, c.Block.Span.Or(c.At), visit) }

// element is what a block is given for a member: an item, or a key and value as a pair.
func (c Call) element(key, item eval.Value) eval.Value {
	if c.Self.Type() == eval.Map {
		return eval.NewList([]eval.Value{key, item}, key.Span())
	}
	return item
}

func (c Call) yield(key, item eval.Value) eval.Value {
	if c.Block.Indexed {
		return c.Block.Yield(key, item)
	}
	return c.Block.Yield(c.element(key, item))
}

func (c Call) eachWithIndex() {
	var index int64
	c.each(func(key, item eval.Value) {
		c.Block.Yield(c.element(key, item), eval.NewInt(index, c.At))
		index++
	})
}

// partial reports whether the receiver may have members that a block was not run for.
func (c Call) partial() bool { return c.Self.Kind == eval.Unknown || c.Self.Open() }

func (c Call) collect() eval.Value {
	list := eval.NewList(nil, c.At)
	c.each(func(key, item eval.Value) {
		if v := c.yield(key, item); c.Jump == eval.NoJump {
			list.List.Values = append(list.List.Values, v)
		}
	})
	list.List.Open = c.partial() && len(list.Items()) > 0
	return list
}

// filter keeps the members for which the block gives the wanted answer, and
// those of which too little is known.
func (c Call) filter(want bool) eval.Value {
	if c.Self.Kind == eval.Unknown {
		return c.Opaque(c.Name, c.At, c.Self).Like(c.Self.Type())
	}
	kept := c.emptied()
	c.each(func(key, item eval.Value) {
		if c.Self.Kind == eval.Map {
			branchOnOptional(c.Run, eval.Entry{Key: key, Value: item})
		}
		answer := c.yield(key, Settled(c.Run, item))
		undecided := c.Truth(answer) == eval.Maybe && (!key.Known() || !item.Known())
		if undecided || c.Decide(eval.Fork{At: c.At, Likely: want}, answer) == want {
			put(kept, key, item)
		}
	})
	return kept
}

// emptied returns a list or map like the receiver, without its known members.
func (c Call) emptied() eval.Value {
	if c.Self.Kind == eval.List {
		list := eval.NewList(nil, c.Self.Span())
		list.List.Open = c.partial()
		return list
	}
	hash := eval.NewMap(c.Self.Span())
	hash.Map.Open = c.partial()
	return hash
}

func put(container, key, item eval.Value) {
	if container.Kind == eval.Map {
		container.Map.Set(key, item)
	} else {
		container.List.Values = append(container.List.Values, item)
	}
}

func (c Call) reduce() eval.Value {
	memo, started := c.Arg(0), len(c.Args) > 0
	c.each(func(key, item eval.Value) {
		if started {
			memo = c.Block.Yield(memo, c.element(key, item))
		} else {
			memo, started = c.element(key, item), true
		}
	})
	if c.partial() && memo.Kind != eval.List && memo.Kind != eval.Map && memo.Kind != eval.String {
		return c.Opaque(c.Name, c.At, c.Self)
	}
	return memo
}

func (c Call) sortBy() (eval.Value, bool) {
	var ranked []eval.Entry
	c.each(func(key, item eval.Value) {
		ranked = append(ranked, eval.Entry{Key: c.yield(key, item), Value: c.element(key, item)})
	})
	slices.SortStableFunc(ranked, func(a, b eval.Entry) int { return c.order(a.Key, b.Key) })
	list := eval.NewList(nil, c.At)
	for _, entry := range ranked {
		put(list, entry.Key, entry.Value)
	}
	list.List.Open = c.partial() && len(ranked) > 0
	return list, true
}

func (c Call) transform() eval.Value {
	hash := eval.NewMap(c.At)
	c.each(func(key, item eval.Value) {
		if c.Name == "transform_keys" {
			hash.Map.Set(c.Block.Yield(key), item)
		} else {
			hash.Map.Set(key, c.Block.Yield(item))
		}
	})
	return hash
}
