package hcl

import (
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// unified converts some values to the one type that suits them all, as the arms of a conditional and the members of a
// list are. ok is false if there is none. Null and unknown values suit any type.
func unified(r *eval.Run, values []eval.Value) (result []eval.Value, ok bool) {
	defer r.Enter(source.Span{})()
	r.Spend(len(values) / 4)
	var has [eval.Function + 1]bool
	var collections []eval.Value
	for _, v := range values {
		has[eval.String] = has[eval.String] || v.Kind == eval.Null && v.Tag == ofStrings
		if has[v.Type()] = true; v.Kind == eval.List || v.Kind == eval.Map {
			r.Spend(len(v.Items()) + len(v.Map.Entries()))
			collections = append(collections, v)
		}
	}
	number := has[eval.Int] || has[eval.Float]
	result = slices.Clone(values)
	if len(collections) == 0 {
		for i, v := range result {
			if has[eval.String] && v.Kind != eval.Unknown && v.Kind != eval.Null {
				result[i], _ = asString(v)
			}
		}
		return result, has[eval.String] || !number || !has[eval.Bool]
	}
	if has[eval.String] || number || has[eval.Bool] || has[eval.List] && has[eval.Map] {
		return values, false
	}
	if sameStructure(collections) {
		collections, ok = unifiedByPosition(r, collections)
	} else {
		collections, ok = unifiedTogether(r, collections)
	}
	for i, v := range result {
		if ok && (v.Kind == eval.List || v.Kind == eval.Map) {
			result[i], collections = collections[0], collections[1:]
		}
	}
	return result, ok
}

// sameStructure reports whether all are tuples of one length, or objects with the same keys.
func sameStructure(all []eval.Value) bool {
	first := all[0]
	return !slices.ContainsFunc(all, func(v eval.Value) bool {
		return formOf(v) != structuralTag || len(v.Items()) != len(first.Items()) || len(v.Map.Entries()) != len(first.Map.Entries()) ||
			slices.ContainsFunc(v.Map.Entries(), func(entry eval.Entry) bool {
				_, found := first.Map.Get(entry.Key.String())
				return !found
			})
	})
}

func unifiedByPosition(r *eval.Run, all []eval.Value) ([]eval.Value, bool) {
	if len(all) == 1 {
		return all, true
	}
	rows := make([][]eval.Value, len(all))
	for i, v := range all {
		if v.Kind == eval.Map {
			all[i].Map = mapOf(sorted(slices.Clone(v.Map.Entries())), v.Open(), v.Span()).Map
		}
		rows[i] = membersOf(all[i])
	}
	column := make([]eval.Value, len(all))
	for position := range rows[0] {
		for i, row := range rows {
			column[i] = row[position]
		}
		converted, ok := unified(r, column)
		if !ok {
			return nil, false
		}
		for i, row := range rows {
			row[position] = converted[i]
		}
	}
	for i, v := range all {
		all[i] = withMembers(v, rows[i], structuralTag)
	}
	return all, true
}

// unifiedTogether makes collections of one type. They are sets if one is, and none is a list.
func unifiedTogether(r *eval.Run, all []eval.Value) ([]eval.Value, bool) {
	var pool []eval.Value
	var has [setTag + 1]bool
	elements := elementsOf(all)
	for _, v := range all {
		r.Spend(len(v.Items()) + len(v.Map.Entries()))
		pool, has[formOf(v)] = append(pool, membersOf(v)...), true
	}
	pool, ok := unified(r, append(pool, eval.Value{Tag: elements}))
	if slices.ContainsFunc(pool, func(v eval.Value) bool { return v.Kind == eval.String }) {
		elements = ofStrings
	}
	for i, v := range all {
		size := len(v.Items()) + len(v.Map.Entries())
		all[i], pool = withMembers(v, pool[:size:size], collectionTag|elements), pool[size:]
		if has[setTag] && !has[collectionTag] {
			all[i] = asSet(r, all[i])
		}
	}
	return all, ok
}

// asCollection turns a tuple or an object into a list, a set or a map.
func asCollection(r *eval.Run, v eval.Value, form uint8) (eval.Value, bool) {
	v.Tag = form | v.Tag&ofStrings
	converted, ok := unifiedTogether(r, []eval.Value{v})
	return converted[0], ok
}

// elementsOf returns ofStrings if one of some collections has that mark.
func elementsOf(all []eval.Value) (mark uint8) {
	for _, v := range all {
		mark |= v.Tag & ofStrings
	}
	return mark
}
