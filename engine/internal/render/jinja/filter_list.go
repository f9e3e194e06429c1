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
	case "union", "intersect", "difference":
		apply = operation.setOperation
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
		item = o.Member(item, key, o.Span)
	}
	return item
}

func (o operation) rearrange(list eval.Value) (eval.Value, bool) {
	items := slices.Clone(list.Items())
	switch o.name {
	case "sort":
		return o.sorted(list, func(item eval.Value) eval.Value { return o.attribute(item, o.arg(2, "attribute")) }, o.flag(0, "reverse")), true
	case "unique":
		items = o.distinct(items)
	case "reverse":
		if slices.Reverse(items); o.subject.Kind == eval.String {
			return eval.NewString(o.Join(items, source.Text{})), true
		}
	case "flatten":
		items = o.flatten(nil, list, o.count(0, "levels", -1))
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

// fold returns a key to compare by, as Jinja ignores case unless it is told otherwise.
func (o operation) fold(v eval.Value) eval.Value {
	if v.Kind != eval.String || o.flag(len(o.Positional), "case_sensitive") {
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
		order, _ := eval.Order(o.fold(key(a)), o.fold(key(b)))
		return order
	})
	return o.SameSize(o.like(list, items), list)
}

// identity is equal for equal values.
func (o operation) identity(v eval.Value) string { return represent(o.Run, v).String() }

func (o operation) distinct(items []eval.Value) []eval.Value {
	seen := map[string]bool{}
	return slices.DeleteFunc(items, func(item eval.Value) bool {
		key := o.identity(o.attribute(item, o.arg(len(o.Positional), "attribute")))
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}

func (o operation) flatten(flat []eval.Value, list eval.Value, levels int) []eval.Value {
	defer o.Enter(o.Span)()
	for _, item := range list.Items() {
		if o.Spend(1); item.Kind == eval.List && levels != 0 {
			flat = o.flatten(flat, item, levels-1)
		} else if item.Kind != eval.Null {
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
	result := o.Copy(list.Bare())
	if o.name == "union" {
		result.List.Extend(o.Run, other)
		return o.like(result, o.distinct(result.Items())), true
	}
	inOther := map[string]bool{}
	for _, item := range other.Items() {
		inOther[o.identity(item)] = true
	}
	items := slices.DeleteFunc(result.Items(), func(item eval.Value) bool { return inOther[o.identity(item)] != (o.name == "intersect") })
	return o.like(list, o.distinct(items)), other.Known() && list.Known()
}

func (o operation) reduce(list eval.Value) (eval.Value, bool) {
	var items []eval.Value
	for _, item := range list.Items() {
		items = append(items, o.attribute(item, o.arg(max(1, len(o.Positional)), "attribute")))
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
		return o.item(o.sorted(list, func(item eval.Value) eval.Value { return o.attribute(item, o.arg(1, "attribute")) }, o.name == "max"), 0), true
	}
	total, ok := o.Or(1, "start", eval.NewInt(0, o.Span)), true
	for i := 0; ok && i < len(items); i++ {
		total, ok = arithmetic{operator: "+", span: o.Span}.apply(o.Run, total, items[i])
	}
	return total, ok
}
