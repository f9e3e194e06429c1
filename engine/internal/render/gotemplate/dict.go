package gotemplate

import (
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

func dictFunctions() map[string]function {
	return map[string]function{
		"dict": {0, Call.dict}, "get": {2, Call.get}, "dig": {3, Call.dig}, "pluck": {1, Call.pluck},
		"set": {3, Call.set}, "unset": {2, Call.set},
		"hasKey": {2, func(c Call) eval.Value { return c.Defined(c.Member(c.Args[0], c.Args[1], c.Span), c.Span) }},
		"keys":   {1, Call.keys}, "values": {1, Call.keys}, "pick": {1, Call.pick}, "omit": {1, Call.pick},
		"merge": {1, Call.merge}, "mergeOverwrite": {1, Call.merge},
		"deepCopy": {1, func(c Call) eval.Value { return DeepCopy(c.Run, c.Args[0]) }},
	}
}

func (c Call) dict() eval.Value {
	dict := eval.NewMap(c.Span)
	for pair := range slices.Chunk(c.Args, 2) {
		value := eval.Plain("")
		if len(pair) == 2 {
			value = pair[1]
		}
		dict.Map.Set(c.toString(pair[0]), value)
	}
	return dict
}

// memberOr returns a member, even if it is nil, or else a fallback.
func (c Call) memberOr(dict, key, fallback eval.Value) (v eval.Value, found bool) {
	if v = c.Member(dict, key, c.Span); v.Kind == eval.Undefined {
		return c.Fallback(v, fallback), false
	}
	return c.member(dict, key), true
}

func (c Call) get() eval.Value {
	if c.Args[0].Kind == eval.String {
		// That of helmfile takes the key first.
		return c.Unknown()
	}
	v, _ := c.memberOr(c.Args[0], c.Args[1], eval.Plain(""))
	return v
}

func (c Call) dig() eval.Value {
	keys := c.Args[:len(c.Args)-2]
	v := c.last()
	for _, key := range keys[:len(keys)-1] {
		v = c.member(v, key)
	}
	v, _ = c.memberOr(v, keys[len(keys)-1], c.Args[len(keys)])
	return v
}

func (c Call) pluck() eval.Value {
	list := eval.NewList(nil, c.Span)
	for _, dict := range c.Args[1:] {
		if v, found := c.memberOr(dict, c.Args[0], eval.Value{}); found {
			list.List.Values, list.List.Open = append(list.List.Values, v), list.Open() || v.Kind == eval.Unknown
		}
	}
	return list
}

// set changes a map in place, as unset does.
func (c Call) set() eval.Value {
	switch dict := c.Args[0]; {
	case dict.Kind != eval.Map:
		return c.Unknown()
	case c.Name == "unset":
		dict.Map.Delete(c.Run, c.Args[1].String())
	default:
		dict.Map.Set(c.toString(c.Args[1]), c.Args[2])
	}
	return c.Args[0]
}

// members returns those of a map, each as the input that it is, and whether there may be more.
func (c Call) members(dict eval.Value) (entries []eval.Entry, open bool) {
	if dict.Kind != eval.Map {
		return nil, dict.Kind == eval.Unknown
	}
	return c.Entries(dict, c.Span)[:len(dict.Map.Entries())], dict.Open()
}

// keys lists the keys of some maps, or their values. Go gives them in any order.
func (c Call) keys() eval.Value {
	list := eval.NewList(nil, c.Span)
	for _, dict := range c.Args {
		if isNil(dict) {
			continue
		}
		for _, entry := range c.Entries(sorted(c.Run, dict), c.Span) {
			if c.Name == "values" {
				entry.Key = entry.Value
			}
			list.List.Values = append(list.List.Values, entry.Key)
		}
		list.List.Open = list.Open() || !dict.Known()
	}
	if len(c.Args) == 1 {
		return c.SameSize(list, c.Args[0])
	}
	return c.result(list)
}

// pick keeps the members that are named, and omit the others.
func (c Call) pick() eval.Value {
	if slices.ContainsFunc(c.Args[1:], func(key eval.Value) bool { return !key.Known() }) {
		return c.Unknown()
	}
	entries, open := c.members(c.Args[0])
	kept := eval.NewMap(c.Args[0].Span())
	kept.Map.Open = open
	for _, entry := range entries {
		if c.isAmong(entry.Key, c.Args[1:]) == (c.Name == "pick") {
			kept.Map.Set(entry.Key, entry.Value)
		}
	}
	return c.Derive(kept, c.Args[0])
}

func (c Call) merge() eval.Value {
	into := c.Args[0]
	if into.Kind == eval.Unknown && c.Name == "merge" {
		return c.Unknown()
	}
	if into.Kind != eval.Map {
		into = eval.NewMap(c.Span)
		into.Map.Open = c.Args[0].Kind == eval.Unknown
	}
	for _, from := range c.Args[1:] {
		c.mergeInto(into, from)
	}
	return c.result(into)
}

// mergeInto changes a map in place. merge fills in what is absent or empty, and mergeOverwrite replaces all but maps.
func (c Call) mergeInto(into, from eval.Value) {
	defer c.Enter(c.Span)()
	entries, open := c.members(from)
	into.Map.Open = into.Open() || open
	for _, entry := range entries {
		old, _ := into.Map.Get(entry.Key.String())
		empty := c.Truth(old.Bare()) == eval.No
		switch {
		case old.Kind == eval.Map && entry.Value.Kind == eval.Map && !empty:
			c.mergeInto(old, entry.Value)
		case c.Name == "merge" && (!empty || isNil(entry.Value)):
		default:
			into.Map.Set(entry.Key, entry.Value)
		}
	}
}

// DeepCopy returns a value that shares no list or map with another.
func DeepCopy(r *eval.Run, v eval.Value) eval.Value {
	defer r.Enter(source.Span{})()
	v = r.Copy(v)
	for i, item := range v.Items() {
		v.List.Values[i] = DeepCopy(r, item)
	}
	for _, entry := range v.Map.Entries() {
		v.Map.Set(entry.Key, DeepCopy(r, entry.Value))
	}
	return v
}
