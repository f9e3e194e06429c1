package hcl

import (
	"cmp"
	"math/big"
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// The tags of lists and maps.
const (
	// structuralTag is that of a tuple or an object, whose members each have a type of their own.
	structuralTag uint8 = iota
	// collectionTag is that of a list or a map in the language's sense, whose members have one type.
	collectionTag
	setTag

	// ofStrings marks a collection of strings, or a null string. It may have no string to show, and still makes
	// strings of the numbers that it is joined with.
	ofStrings uint8 = 1 << 2
)

func formOf(v eval.Value) uint8 { return v.Tag &^ ofStrings }

const (
	// maxExponent bounds a number's binary exponent, since numbers are written out in full.
	maxExponent = 1100
	// maxNumber bounds the length of a string that is read as a number.
	maxNumber = 1000
	// stepsPerCall is the cost of a value that passes to or from cty, and stepsPerFraction that of writing out its 512 bits.
	stepsPerCall, stepsPerFraction = 10, 200
)

// scalarOf returns a value of cty as the evaluator's. ok is false for a collection, or a number that is out of bounds.
func scalarOf(v cty.Value, at source.Span) (value eval.Value, ok bool) {
	switch {
	case !v.IsKnown():
	case v.IsNull():
		return eval.NewNull(at), true
	case v.Type() == cty.String:
		return eval.NewString(source.Mapped(v.AsString(), at)), true
	case v.Type() == cty.Bool:
		return eval.NewBool(v.True(), at), true
	case v.Type() == cty.Number:
		n := v.AsBigFloat()
		if exponent := n.MantExp(nil); n.IsInf() || max(exponent, -exponent) > maxExponent {
			return value, false
		}
		if whole, accuracy := n.Int(nil); accuracy == big.Exact {
			return eval.Value{Kind: eval.Int, Text: source.Mapped(whole.String(), at)}, true
		}
		return eval.Value{Kind: eval.Float, Text: source.Mapped(n.Text('f', -1), at)}, true
	}
	return value, false
}

// fromCty returns a value of cty as the evaluator's, with all of it at one place.
func (e *evaluator) fromCty(v cty.Value, at source.Span) eval.Value {
	if value, ok := scalarOf(v, at); ok {
		if e.Reserve(value.Text.Len()); value.Kind == eval.Float {
			e.Spend(stepsPerFraction)
		}
		return value
	}
	if !v.IsKnown() || !v.CanIterateElements() {
		return e.Opaque("number", at, eval.Plain(at.String()))
	}
	var entries []eval.Entry
	for key, item := range v.Elements() {
		e.Spend(stepsPerCall)
		entries = append(entries, eval.Entry{Key: e.fromCty(key, at), Value: e.fromCty(item, at)})
	}
	result := eval.NewList(valuesOf(entries), at)
	if v.Type().IsMapType() || v.Type().IsObjectType() {
		result = mapOf(entries, false, at)
	}
	if v.Type().IsCollectionType() {
		result.Tag = collectionTag
	}
	return result
}

// toCty returns a known scalar as a value of cty. Anything else is null, which its functions refuse.
func toCty(v eval.Value) cty.Value {
	switch v.Kind {
	case eval.String:
		return cty.StringVal(v.String())
	case eval.Bool:
		return cty.BoolVal(v.True())
	case eval.Int, eval.Float:
		if n, err := cty.ParseNumberVal(v.String()); err == nil {
			return n
		}
	}
	return cty.NullVal(cty.DynamicPseudoType)
}

// compute applies a function of cty to known scalars.
func (e *evaluator) compute(f function.Function, args []eval.Value, at source.Span) eval.Value {
	converted := make([]cty.Value, len(args))
	for i, arg := range args {
		e.Spend(stepsPerCall + arg.Text.Len()/8)
		converted[i] = toCty(arg)
	}
	result, err := f.Call(converted)
	if err != nil {
		return e.fail(at, args...)
	}
	return e.fromCty(result, at)
}

// asString converts a value as the language does. An unknown one stays unknown.
func asString(v eval.Value) (eval.Value, bool) {
	switch v.Kind {
	case eval.Bool, eval.Int, eval.Float, eval.String:
		v.Kind = eval.String
		return v, true
	}
	return v.Like(eval.String), v.Kind == eval.Unknown
}

func asNumber(v eval.Value) (eval.Value, bool) {
	switch {
	case v.Kind == eval.Unknown || v.IsNumber():
		return v.Like(eval.Int), true
	case v.Kind != eval.String || v.Text.Len() > maxNumber:
		return v, false
	case !v.Known():
		return vague(v).Like(eval.Int), true
	}
	parsed, err := cty.ParseNumberVal(v.String())
	if err != nil {
		return v, false
	}
	n, ok := scalarOf(parsed, v.Span())
	v.Kind, v.Text = n.Kind, n.Text
	return v, ok
}

func asBool(v eval.Value) (eval.Value, bool) {
	switch s := v.String(); {
	case v.Kind == eval.Unknown || v.Kind == eval.Bool:
		return v.Like(eval.Bool), true
	case v.Kind != eval.String:
	case !v.Known():
		return vague(v).Like(eval.Bool), true
	case s == "true" || s == "false" || s == "1" || s == "0":
		v.Kind, v.Text = eval.Bool, source.Mapped(strconv.FormatBool(s == "true" || s == "1"), v.Span())
		return v, true
	}
	return v, false
}

// vague returns a string with holes as an unknown value.
func vague(v eval.Value) eval.Value {
	if start, end := source.FindHole(v.String()); start != 0 || end != v.Text.Len() {
		v.Text = source.Hole(source.Display(v.String()), v.Span())
	}
	v.Kind = eval.Unknown
	return v
}

// isOpen reports whether a collection may have members that it does not show.
func isOpen(v eval.Value) bool { return v.Kind == eval.Unknown || v.Open() }

// isBlank reports whether a value has nothing in it that could be checked.
func isBlank(v eval.Value) bool {
	return v.Missing() || v.Text.Len()+len(v.Items())+len(v.Map.Entries()) == 0
}

// whollyKnown reports whether a value has no hole at any depth.
func whollyKnown(r *eval.Run, v eval.Value) bool {
	defer r.Enter(v.Span())()
	partly := func(member eval.Value) bool { return !whollyKnown(r, member) }
	return v.Known() && !slices.ContainsFunc(v.Items(), partly) && !slices.ContainsFunc(valuesOf(v.Map.Entries()), partly)
}

// itemsOf returns a copy of a list's items, or one that stands for those of an unknown value.
func itemsOf(r *eval.Run, list eval.Value) []eval.Value {
	return valuesOf(r.Entries(list, list.Span()))
}

func valuesOf(entries []eval.Entry) []eval.Value {
	values := make([]eval.Value, len(entries))
	for i, entry := range entries {
		values[i] = entry.Value
	}
	return values
}

// openIf opens a new list, and sees to it that some item is not known, to stand for the others.
func openIf(r *eval.Run, list eval.Value, open bool) eval.Value {
	if list.List.Open = open; open && !slices.ContainsFunc(list.Items(), func(item eval.Value) bool { return !whollyKnown(r, item) }) {
		list.List.Values = append(list.List.Values, r.Opaque("more", list.Span(), eval.Plain(list.Span().String())))
	}
	return list
}

func mapOf(entries []eval.Entry, open bool, at source.Span) eval.Value {
	v := eval.NewMap(at)
	v.Map.Open = open
	for _, entry := range entries {
		v.Map.Set(entry.Key, entry.Value)
	}
	return v
}

// withMembers returns a list or map with other members in the same positions, and with its memory of inputs.
func withMembers(v eval.Value, members []eval.Value, tag uint8) eval.Value {
	if v.Tag = tag; v.Kind == eval.List {
		v.List = &eval.Items{Values: members, Open: v.Open()}
		return v
	}
	entries := slices.Clone(v.Map.Entries())
	for i := range entries {
		entries[i].Value = members[i]
	}
	v.Map = mapOf(entries, v.Open(), v.Span()).Map
	return v
}

// membersOf returns a copy of the values in a list or a map.
func membersOf(v eval.Value) []eval.Value { return append(valuesOf(v.Map.Entries()), v.Items()...) }

// asSet sorts a list, and drops its repetitions.
func asSet(r *eval.Run, list eval.Value) eval.Value {
	type keyed struct {
		key  string
		item eval.Value
	}
	var all []keyed
	for _, item := range distinct(r, list.Items()) {
		key := item.String()
		if item.Kind >= eval.List {
			key = identity(r, item)
		}
		all = append(all, keyed{key, item})
	}
	r.Spend(len(all))
	slices.SortStableFunc(all, func(a, b keyed) int {
		switch {
		case a.item.IsNumber() && b.item.IsNumber():
			return cmp.Compare(a.item.Float(), b.item.Float())
		case a.item.Kind == eval.Null:
			return 1
		case b.item.Kind == eval.Null:
			return -1
		}
		return cmp.Compare(a.key, b.key)
	})
	items := make([]eval.Value, len(all))
	for i, k := range all {
		items[i] = k.item
	}
	return withMembers(list, items, setTag|list.Tag&ofStrings)
}

// identity returns a text that equal values share.
func identity(r *eval.Run, v eval.Value) string {
	return r.Dump(v.Bare(), eval.Style{SortKeys: true}).String()
}

func distinct(r *eval.Run, items []eval.Value) (kept []eval.Value) {
	seen := map[string]bool{}
	for _, item := range items {
		if key := identity(r, item); !seen[key] {
			seen[key], kept = true, append(kept, item)
		}
	}
	return kept
}
