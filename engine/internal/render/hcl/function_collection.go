package hcl

import (
	"slices"

	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

func merge(c *call) eval.Value {
	merged := eval.NewMap(c.at)
	for i, arg := range c.args {
		// Maps of one type give a map, and anything else an object.
		if i == 0 {
			merged.Tag = arg.Tag
		} else if arg.Tag != merged.Tag {
			merged.Tag = structuralTag
		}
		switch arg.Kind {
		case eval.Null:
		case eval.Unknown:
			merged.Map.Open = true
			c.overrule(merged, arg)
		case eval.Map:
			merged.Map.Open = merged.Open() || arg.Open()
			for _, entry := range c.Entries(arg, c.at)[:len(arg.Map.Entries())] {
				merged.Map.Set(entry.Key, entry.Value)
			}
		default:
			return c.refuse()
		}
	}
	return merged
}

// overrule makes the members of a map guesses, as an unknown input that is merged over them may give them other values.
func (c *call) overrule(merged, over eval.Value) {
	if over.Name() == "" {
		return
	}
	c.Spend(len(merged.Map.Entries()))
	for _, entry := range merged.Map.Entries() {
		if entry.Value.Fixed() && !entry.Value.Pinned() && entry.Key.Known() {
			merged.Map.Set(entry.Key, c.Input(over.Name()+"."+entry.Key.String(), entry.Value).Tentative())
		}
	}
}

// pairs is map(), which went with list() in Terraform 0.15.
func pairs(c *call) eval.Value {
	if len(c.args)%2 != 0 {
		return c.refuse()
	}
	v := eval.NewMap(c.at)
	for pair := range slices.Chunk(c.args, 2) {
		v.Map.Set(c.key(pair[0], c.at), pair[1])
	}
	v, _ = asCollection(c.Run, v, collectionTag)
	return v
}

func keysOrValues(c *call) eval.Value {
	subject := c.args[0]
	entries := sorted(c.Entries(subject, c.at))
	items := valuesOf(entries)
	if c.name == "keys" {
		for i, entry := range entries {
			items[i] = entry.Key
		}
	}
	v := c.like(subject, items)
	if c.name == "keys" && formOf(v) == collectionTag {
		v.Tag |= ofStrings
	}
	return c.SameSize(v, subject)
}

func zipmap(c *call) eval.Value {
	if isOpen(c.args[0]) {
		return c.opaque()
	}
	keys, values := itemsOf(c.Run, c.args[0]), c.args[1]
	if !isOpen(values) && len(values.Items()) != len(keys) || formOf(values) == setTag {
		return c.refuse()
	}
	v := eval.NewMap(c.at)
	v.Tag = values.Tag
	for i, key := range keys {
		v.Map.Set(c.key(key, c.at), c.Member(values, eval.NewInt(int64(i), c.at), c.at))
	}
	return v
}

func transpose(c *call) eval.Value {
	if !whollyKnown(c.Run, c.args[0]) {
		return c.opaque()
	}
	v := eval.NewMap(c.at)
	v.Tag = collectionTag
	for _, entry := range sorted(c.Entries(c.args[0], c.at)) {
		if entry.Value.Kind != eval.List {
			return c.refuse()
		}
		for _, item := range entry.Value.Items() {
			keys, found := v.Map.Get(item.String())
			if !found {
				keys = c.list(nil, false)
				v.Map.Set(c.key(item, c.at), keys)
			}
			keys.List.Values = append(keys.List.Values, entry.Key)
		}
	}
	return v
}

func length(c *call) eval.Value {
	switch v := c.args[0]; {
	case v.Kind == eval.String && v.Known():
		return c.SameSize(c.compute(stdlib.StrlenFunc, c.args, c.at), v)
	case v.Kind == eval.Unknown || v.Kind >= eval.String:
		return c.Length(v, c.at)
	}
	return c.refuse()
}

func concat(c *call) eval.Value {
	var items []eval.Value
	open, allLists := false, true
	for _, arg := range c.args {
		if formOf(arg) == setTag {
			return c.refuse()
		}
		items, open, allLists = append(items, itemsOf(c.Run, arg)...), open || isOpen(arg), allLists && formOf(arg) == collectionTag
	}
	v := c.tuple(items, open)
	if !allLists {
		return v
	}
	v.Tag = elementsOf(c.args)
	v, _ = asCollection(c.Run, v, collectionTag)
	return v
}

func flatten(c *call) eval.Value {
	var items []eval.Value
	open := false
	var add func(v eval.Value)
	add = func(v eval.Value) {
		defer c.Enter(v.Span())()
		open = open || isOpen(v)
		for _, item := range itemsOf(c.Run, v) {
			if item.Kind == eval.List {
				add(item)
				continue
			}
			items, open = append(items, item), open || item.Type() == eval.Unknown || item.Type() == eval.List
		}
	}
	add(c.args[0])
	return c.tuple(items, open)
}

// strings returns the items of a list as strings. ok is false if one is neither that nor null.
func (c *call) strings(v eval.Value) (items []eval.Value, ok bool) {
	items = itemsOf(c.Run, v)
	for i, item := range items {
		if items[i], ok = asString(item); !ok && item.Kind != eval.Null {
			return nil, false
		}
	}
	return items, true
}

func compact(c *call) eval.Value {
	items, ok := c.strings(c.args[0])
	if !ok {
		return c.refuse()
	}
	items = slices.DeleteFunc(items, func(item eval.Value) bool { return item.Text.Len() == 0 })
	mayBeEmpty := func(item eval.Value) bool { return c.Same(item, eval.Plain("")) != eval.No }
	return c.stringList(items, isOpen(c.args[0]) || slices.ContainsFunc(items, mayBeEmpty))
}

func distinctItems(c *call) eval.Value {
	v, ok := asCollection(c.Run, c.like(c.args[0], itemsOf(c.Run, c.args[0])), collectionTag)
	if !ok {
		return c.refuse()
	}
	return c.SameSize(c.like(v, distinct(c.Run, v.Items())), c.args[0])
}

func sortItems(c *call) eval.Value {
	items, ok := c.strings(c.args[0])
	if !ok || slices.ContainsFunc(items, isNull) {
		return c.refuse()
	}
	slices.SortStableFunc(items, byText)
	// The positions are not known unless all the items are.
	return c.SameSize(c.stringList(items, !whollyKnown(c.Run, c.args[0])), c.args[0])
}

func isNull(v eval.Value) bool { return v.Kind == eval.Null }

func reverse(c *call) eval.Value {
	items := itemsOf(c.Run, c.args[0])
	slices.Reverse(items)
	return c.SameSize(c.like(c.args[0], items), c.args[0])
}

func element(c *call) eval.Value {
	size := int64(len(c.args[0].Items()))
	if size == 0 || formOf(c.args[0]) == setTag {
		return c.refuse()
	}
	return c.Member(c.args[0], eval.NewInt((c.args[1].Int()%size+size)%size, c.at), c.at)
}

func slice(c *call) eval.Value {
	items, start, end := itemsOf(c.Run, c.args[0]), c.args[1].Int(), c.args[2].Int()
	if start < 0 || start > end || end > int64(len(items)) || formOf(c.args[0]) == setTag {
		return c.refuse()
	}
	return c.like(c.args[0], items[start:end])
}

func chunklist(c *call) eval.Value {
	items, size := c.list(itemsOf(c.Run, c.args[0]), false).Items(), c.args[1].Int()
	if size < 0 {
		return c.refuse()
	}
	if size == 0 || size > int64(len(items)) {
		size = int64(max(len(items), 1))
	}
	var chunks []eval.Value
	for chunk := range slices.Chunk(items, int(size)) {
		chunks = append(chunks, c.list(chunk, false))
	}
	return c.list(chunks, false)
}

func one(c *call) eval.Value {
	switch items := itemsOf(c.Run, c.args[0]); len(items) {
	case 0:
		return eval.NewNull(c.at)
	case 1:
		return items[0]
	}
	return c.refuse()
}

func index(c *call) eval.Value {
	if formOf(c.args[0]) == setTag {
		return c.refuse()
	}
	for i, item := range c.args[0].Items() {
		switch c.Same(item, c.args[1]) {
		case eval.Yes:
			return eval.NewInt(int64(i), c.at)
		case eval.Maybe:
			return c.opaque()
		}
	}
	return c.refuse()
}

func contains(c *call) eval.Value { return c.Contains(c.args[0].Like(eval.List), c.args[1], c.at) }

func allOrAny(c *call) eval.Value {
	v, connect := eval.NewBool(true, c.at), c.Both
	if c.name == "anytrue" {
		v, connect = eval.NewBool(false, c.at), c.Either
	}
	for _, item := range itemsOf(c.Run, c.args[0]) {
		if item.Kind == eval.Null {
			item = eval.NewBool(false, c.at)
		}
		item = c.condition(item, c.at)
		v = connect(v, func() eval.Value { return item }, c.at)
	}
	return v
}

func sum(c *call) eval.Value {
	items := itemsOf(c.Run, c.args[0])
	if len(items) == 0 {
		return c.refuse()
	}
	total := eval.NewInt(0, c.at)
	for _, item := range items {
		n, ok := asNumber(item)
		if !ok {
			return c.refuse()
		}
		if !n.IsNumber() || !total.IsNumber() {
			return c.opaque()
		}
		total = c.compute(stdlib.AddFunc, []eval.Value{total, n}, c.at)
	}
	return total
}

func setUnion(c *call) eval.Value {
	var items []eval.Value
	for _, arg := range c.args {
		items = append(items, itemsOf(c.Run, arg)...)
	}
	return c.set(items, slices.ContainsFunc(c.args, isOpen), elementsOf(c.args))
}

func (c *call) set(items []eval.Value, open bool, elements uint8) eval.Value {
	v := c.tuple(items, open)
	v.Tag = elements
	v, ok := asCollection(c.Run, v, setTag)
	if !ok {
		return c.refuse()
	}
	return v
}

// setFilter is setintersection and setsubtract.
func setFilter(c *call) eval.Value {
	if !whollyKnown(c.Run, eval.NewList(c.args, c.at)) {
		return c.opaque()
	}
	sets, ok := unifiedTogether(c.Run, slices.Clone(c.args))
	if !ok {
		return c.refuse()
	}
	items := slices.Clone(sets[0].Items())
	for _, other := range sets[1:] {
		has := map[string]bool{}
		for _, item := range other.Items() {
			has[identity(c.Run, item)] = true
		}
		items = slices.DeleteFunc(items, func(item eval.Value) bool { return has[identity(c.Run, item)] == (c.name == "setsubtract") })
	}
	return c.set(items, false, elementsOf(sets))
}

func setProduct(c *call) eval.Value {
	rows := []eval.Value{c.tuple(nil, false)}
	for _, arg := range c.args {
		var longer []eval.Value
		items := c.list(itemsOf(c.Run, arg), false).Items()
		for _, row := range rows {
			c.Spend(len(items) * (4 + len(row.Items())))
			for _, item := range items {
				longer = append(longer, c.tuple(append(slices.Clip(row.Items()), item), false))
			}
		}
		rows = longer
	}
	open := slices.ContainsFunc(c.args, isOpen)
	if slices.ContainsFunc(c.args, func(arg eval.Value) bool { return formOf(arg) == setTag }) {
		return c.set(rows, open, 0)
	}
	return c.list(rows, open)
}
