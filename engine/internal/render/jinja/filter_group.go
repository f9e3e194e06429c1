package jinja

import (
	"slices"

	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// regroup applies the filters that give lists of lists.
func (o operation) regroup(list eval.Value) (eval.Value, bool) {
	lists := []eval.Value{list}
	if o.name != "batch" && o.name != "groupby" {
		for _, other := range o.Positional {
			lists = append(lists, sequence(o.Run, other, o.Span))
		}
	}
	if slices.ContainsFunc(lists, func(v eval.Value) bool { return v.Kind != eval.List || v.Open() }) {
		return list, false
	}
	var groups []eval.Value
	switch o.name {
	case "batch":
		size := o.count(0, "linecount", 0)
		if size < 1 || len(o.operands()) > 2 {
			return list, false
		}
		for batch := range slices.Chunk(list.Items(), size) {
			groups = append(groups, eval.NewList(slices.Clone(batch), o.Span))
		}
	case "groupby":
		return o.groupBy(list)
	case "product":
		groups = o.product(lists)
	default:
		groups = o.zip(lists)
	}
	return eval.NewList(groups, o.Span), o.arg(byName, "repeat").Kind == eval.Null
}

func (o operation) product(lists []eval.Value) []eval.Value {
	rows := []eval.Value{tuple(o.Span)}
	for _, list := range lists {
		var longer []eval.Value
		for _, row := range rows {
			for _, item := range list.Items() {
				o.Spend(4 + len(row.Items()))
				longer = append(longer, tuple(o.Span, append(slices.Clone(row.Items()), item)...))
			}
		}
		rows = longer
	}
	return rows
}

func (o operation) zip(lists []eval.Value) (rows []eval.Value) {
	for i := 0; ; i++ {
		o.Spend(len(lists))
		row, ended := make([]eval.Value, len(lists)), 0
		for column, list := range lists {
			if i < len(list.Items()) {
				row[column] = list.Items()[i]
			} else {
				row[column], ended = o.Or(byName, "fillvalue", eval.NewNull(o.Span)), ended+1
			}
		}
		if ended == len(lists) || ended > 0 && o.name == "zip" {
			return rows
		}
		rows = append(rows, tuple(o.Span, row...))
	}
}

// groupBy returns a pair for each value of an attribute: the value, and the items that have it.
func (o operation) groupBy(list eval.Value) (eval.Value, bool) {
	keyOf := func(item eval.Value) eval.Value { return o.attribute(item, o.arg(0, "attribute")) }
	folded := func(item eval.Value) eval.Value { return o.fold(keyOf(item), 2) }
	var groups []eval.Value
	var members eval.Value
	for _, item := range o.sorted(list, folded, false).Items() {
		if !keyOf(item).Known() {
			return list, false
		}
		if len(groups) == 0 || o.Same(folded(members.Items()[0]), folded(item)) != eval.Yes {
			members = eval.NewList(nil, o.Span)
			groups = append(groups, tuple(o.Span, keyOf(item), members))
		}
		members.List.Values = append(members.List.Values, item)
	}
	return eval.NewList(groups, o.Span), true
}
