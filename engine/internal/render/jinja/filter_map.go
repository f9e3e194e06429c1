package jinja

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// mapFilter applies the filters that read and reshape maps.
func (o operation) mapFilter() (eval.Value, bool) {
	v := o.subject
	switch o.name {
	case "combine":
		return o.combine()
	case "items", "dictsort":
		pairs := o.then("items", v, 0).method()
		if o.name == "items" {
			return pairs, true
		}
		by := map[string]int64{"value": 1}[o.arg(1, "by").String()]
		return o.sorted(pairs, func(pair eval.Value) eval.Value { return o.fold(o.item(pair, by), 0) }, o.flag(2, "reverse")), true
	case "dict2items":
		return entryList(o.Run, v, o.Span, func(e eval.Entry) eval.Value {
			item := eval.NewMap(e.Key.Span())
			item.Map.Set(o.Or(0, "key_name", eval.Plain("key")), e.Key)
			item.Map.Set(o.Or(1, "value_name", eval.Plain("value")), e.Value)
			return item
		}), true
	case "items2dict":
		m := eval.NewMap(o.Span)
		for _, item := range v.Items() {
			m.Map.Set(o.Member(item, o.Or(0, "key_name", eval.Plain("key")), o.Span), o.Member(item, o.Or(1, "value_name", eval.Plain("value")), o.Span))
		}
		return m, v.Kind == eval.List
	case "rekey_on_member":
		m := eval.NewMap(o.Span)
		for _, entry := range o.Entries(v, o.Span) {
			m.Map.Set(o.Member(entry.Value, o.arg(0, "key"), o.Span), entry.Value)
		}
		return m, v.Kind == eval.List || v.Kind == eval.Map
	case "extract":
		v = memberOf(o.Run, o.arg(0, "container"), v, o.Span)
		for _, key := range asItems(o.arg(1, "morekeys")) {
			v = memberOf(o.Run, v, key, o.Span)
		}
		return v, true
	case "subelements":
		return o.subelements()
	case "traverse":
		return Traverse(o.Run, v, o.arg(0, "key"), o.arg(1, "default"), o.Span), true
	}
	return eval.Value{}, false
}

// asItems returns the items of a list, nothing for null, and any other value as the only item.
func asItems(v eval.Value) []eval.Value {
	if v.Kind == eval.List || v.Kind == eval.Null {
		return v.Items()
	}
	return []eval.Value{v}
}

// combine merges maps and lists of maps. As in Ansible, it starts from the last, which counts when lists are merged.
func (o operation) combine() (eval.Value, bool) {
	mode, recursive := o.Or(byName, "list_merge", eval.Plain("replace")), o.Truth(o.arg(byName, "recursive"))
	if recursive == eval.Maybe || !slices.Contains([]string{"replace", "keep", "append", "prepend", "append_rp", "prepend_rp"}, mode.String()) {
		return eval.Value{}, false
	}
	var maps []eval.Value
	for _, operand := range append([]eval.Value{o.subject}, o.Positional...) {
		maps = append(maps, asItems(operand)...)
	}
	merged := eval.NewMap(o.Span)
	for _, base := range slices.Backward(maps) {
		merged = o.merge(base, merged, recursive == eval.Yes, mode.String())
	}
	merged.Text = source.Mapped("", o.subject.Span().Or(o.Span))
	return merged, true
}

func (o operation) merge(base, patch eval.Value, recursive bool, mode string) eval.Value {
	defer o.Enter(o.Span)()
	merged := o.Merge(base, patch, false)
	// Ansible leaves the lists of two equal maps as they are.
	if mode == "replace" && !recursive || mode != "replace" && o.Same(base, patch) == eval.Yes {
		return merged
	}
	for _, entry := range patch.Map.Entries() {
		old, _ := base.Map.Get(entry.Key.String())
		both := func(kind eval.Kind) bool {
			return old.Kind == kind && (entry.Value.Kind == kind || entry.Value.Kind == eval.Unknown) || old.Kind == eval.Unknown && entry.Value.Kind == kind
		}
		switch {
		case recursive && both(eval.Map) && entry.Value.Kind == eval.Map:
			merged.Map.Set(entry.Key, o.merge(old, entry.Value, true, mode))
		case mode != "replace" && both(eval.List):
			merged.Map.Set(entry.Key, o.mergeLists(old, entry.Value, mode))
		}
	}
	return merged
}

func (o operation) mergeLists(old, added eval.Value, mode string) eval.Value {
	if mode == "keep" {
		return old
	}
	if strings.HasSuffix(mode, "_rp") && old.Kind == eval.List {
		present := o.identities(added)
		old = o.like(old, slices.DeleteFunc(slices.Clone(old.Items()), func(item eval.Value) bool { return present[o.identity(item)] }))
	}
	if strings.HasPrefix(mode, "prepend") {
		old, added = added, old
	}
	list := eval.NewList(nil, old.Span())
	list.List.Extend(o.Run, old)
	list.List.Extend(o.Run, added)
	return o.Derive(list, old, added)
}

// subelements pairs each item with each member of a list in it.
func (o operation) subelements() (eval.Value, bool) {
	pairs := eval.NewList(nil, o.Span)
	for _, entry := range o.Entries(o.subject, o.Span) {
		members := o.attribute(entry.Value, o.arg(0, "subelements"))
		if members.Kind == eval.Undefined && o.flag(1, "skip_missing") {
			continue
		}
		if members.Kind != eval.List || members.Open() {
			return pairs, false
		}
		o.Spend(len(members.Items()))
		for _, member := range members.Items() {
			pairs.List.Values = append(pairs.List.Values, tuple(o.Span, entry.Value, member))
		}
	}
	return pairs, o.subject.Known()
}

// Traverse follows one of Salt's paths, such as "a:b", through nested maps.
func Traverse(r *eval.Run, v, path, fallback eval.Value, at source.Span) eval.Value {
	for _, key := range r.Split(path.Text, ":").Items() {
		v = r.Member(v, key, at)
	}
	if v.Kind == eval.Undefined {
		return r.Fallback(v, fallback)
	}
	return v
}
