package jinja

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

func (o operation) listFilter() (eval.Value, bool) {
	var apply func(operation, eval.Value) (eval.Value, bool)
	switch o.name {
	case "list", "sort", "unique", "reverse", "flatten", "map":
		apply = operation.rearrange
	case "select", "reject", "selectattr", "rejectattr":
		apply = operation.selection
	case "union", "intersect", "difference", "symmetric_difference":
		apply = operation.setOperation
	case "zip", "zip_longest", "product", "batch", "groupby":
		apply = operation.regroup
	case "join", "first", "last", "min", "max", "sum":
		apply = operation.reduce
	default:
		return eval.Value{}, false
	}
	list := sequence(o.Run, o.subject, o.Span)
	if list.Kind != eval.List {
		return o.SameSize(o.unknown(), list), true
	}
	return apply(o, list)
}

// like returns a list of items that is open if the original is.
func (o operation) like(original eval.Value, items []eval.Value) eval.Value {
	list := eval.NewList(items, original.Span().Or(o.Span))
	list.List.Open = original.Open()
	return list
}

// attribute follows a dotted path, or returns the item if the path is null.
func (o operation) attribute(item, path eval.Value) eval.Value {
	if path.Kind == eval.Null {
		return item
	}
	for name := range strings.SplitSeq(path.String(), ".") {
		o.Spend(1)
		key := eval.Plain(name)
		if n, err := strconv.ParseInt(name, 10, 64); err == nil {
			key = eval.NewInt(n, source.Span{})
		}
		item = memberOf(o.Run, item, key, o.Span)
	}
	return item
}

func (o operation) rearrange(list eval.Value) (eval.Value, bool) {
	items := slices.Clone(list.Items())
	switch o.name {
	case "sort":
		return o.sorted(list, func(item eval.Value) eval.Value { return o.fold(o.attribute(item, o.arg(2, "attribute")), 1) }, o.flag(0, "reverse")), true
	case "unique":
		items = o.distinct(items, func(item eval.Value) eval.Value {
			if !o.engine.isAnsible() {
				return o.attribute(item, o.arg(byName, "attribute"))
			}
			return o.fold(o.attribute(item, o.arg(1, "attribute")), 0)
		})
	case "reverse":
		if slices.Reverse(items); o.subject.Kind == eval.String {
			return eval.NewString(o.Join(items, source.Text{})), true
		}
	case "flatten":
		items = o.flatten(nil, list, o.count(0, "levels", -1), o.Truth(o.Or(1, "skip_nulls", eval.NewBool(true, o.Span))) == eval.Yes)
	case "map":
		for i, item := range items {
			items[i] = o.mapped(item)
		}
	}
	return o.SameSize(o.like(list, items), list), true
}

func (o operation) mapped(item eval.Value) eval.Value {
	path, ok := o.Named.Get("attribute")
	if !ok {
		return o.then(o.arg(0, "").String(), item, 1).filter()
	}
	v := o.attribute(item, path)
	if fallback, ok := o.Named.Get("default"); ok && v.Kind == eval.Undefined {
		return fallback
	}
	return v
}

// fold returns a key to compare by, as Jinja ignores case unless the argument at a position says otherwise.
func (o operation) fold(v eval.Value, position int) eval.Value {
	if v.Kind != eval.String || o.flag(position, "case_sensitive") {
		return v
	}
	return eval.Plain(strings.ToLower(v.String()))
}

func (o operation) sorted(list eval.Value, key func(eval.Value) eval.Value, reverse bool) eval.Value {
	items := slices.Clone(list.Items())
	slices.SortStableFunc(items, func(a, b eval.Value) int {
		o.Reserve(a.Text.Len())
		if reverse {
			a, b = b, a
		}
		order, _ := eval.Order(key(a), key(b))
		return order
	})
	return o.SameSize(o.like(list, items), list)
}

// identity is equal for equal values.
func (o operation) identity(v eval.Value) string { return represent(o.Run, v).String() }

func (o operation) identities(list eval.Value) map[string]bool {
	all := map[string]bool{}
	for _, item := range list.Items() {
		all[o.identity(item)] = true
	}
	return all
}

// distinct keeps the first of the items that have the same key.
func (o operation) distinct(items []eval.Value, keyOf func(eval.Value) eval.Value) []eval.Value {
	seen := map[string]bool{}
	return slices.DeleteFunc(items, func(item eval.Value) bool {
		key := o.identity(keyOf(item))
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}

func (o operation) flatten(flat []eval.Value, list eval.Value, levels int, skipNulls bool) []eval.Value {
	defer o.Enter(o.Span)()
	for _, item := range list.Items() {
		if o.Spend(1); item.Kind == eval.List && levels != 0 {
			flat = o.flatten(flat, item, levels-1, skipNulls)
		} else if s := item.String(); !skipNulls || item.Kind != eval.Null && s != "None" && s != "null" {
			flat = append(flat, item)
		}
	}
	return flat
}

func (o operation) selection(list eval.Value) (eval.Value, bool) {
	path, first := eval.Value{}, 0
	if strings.HasSuffix(o.name, "attr") {
		path, first = o.arg(0, ""), 1
	}
	kept := o.like(list, nil)
	for _, item := range list.Items() {
		verdict := o.attribute(item, path)
		if name, ok := o.Get(first, ""); ok {
			if verdict, ok = o.then(name.String(), verdict, first+1).test(); !ok {
				return verdict, false
			}
		}
		switch truth := o.Truth(verdict); {
		case truth == eval.Maybe:
			kept.List.Extend(o.Run, o.Opaque(o.name, o.Span, item))
		case truth == eval.Yes == strings.HasPrefix(o.name, "select"):
			kept.List.Values = append(kept.List.Values, item)
		}
	}
	return kept, true
}

func (o operation) setOperation(list eval.Value) (eval.Value, bool) {
	other := sequence(o.Run, o.arg(0, ""), o.Span)
	both := o.Copy(list.Bare())
	if both.List.Extend(o.Run, other); o.name == "union" {
		return o.like(both, o.distinct(both.Items(), eval.Value.Bare)), true
	}
	inList, inOther := o.identities(list), o.identities(other)
	items := slices.DeleteFunc(both.Items(), func(item eval.Value) bool {
		key := o.identity(item)
		return (inList[key] && inOther[key]) != (o.name == "intersect") || o.name == "difference" && inOther[key]
	})
	return o.like(list, o.distinct(items, eval.Value.Bare)), other.Known() && list.Known()
}

func (o operation) reduce(list eval.Value) (eval.Value, bool) {
	path := o.arg(1, "attribute")
	if o.name == "sum" {
		path = o.arg(0, "attribute")
	}
	var items []eval.Value
	for _, item := range list.Items() {
		items = append(items, o.attribute(item, path))
	}
	switch o.name {
	case "join":
		return eval.NewString(o.Join(items, o.Format(o.Or(0, "d", eval.Plain(""))))), true
	case "first":
		return o.item(list, 0), true
	case "last":
		return o.item(list, -1), true
	}
	if list.Open() || slices.ContainsFunc(items, func(v eval.Value) bool { return !v.Known() }) {
		return list, false
	}
	if o.name != "sum" {
		return o.item(o.sorted(list, func(item eval.Value) eval.Value { return o.fold(o.attribute(item, o.arg(1, "attribute")), 0) }, o.name == "max"), 0), true
	}
	total, ok := o.Or(1, "start", eval.NewInt(0, o.Span)), true
	for i := 0; ok && i < len(items); i++ {
		total, ok = arithmetic{operator: "+", span: o.Span}.apply(o.Run, total, items[i])
	}
	return total, ok
}
