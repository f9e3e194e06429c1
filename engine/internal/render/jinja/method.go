package jinja

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// method calls a method of a Python string, list or dictionary.
func (o operation) method() eval.Value {
	v, ok := o.mapMethod()
	if !ok && (o.subject.Kind == eval.List || o.subject.Missing()) {
		v, ok = o.listMethod()
	}
	if !ok && (o.subject.Kind == eval.String || o.subject.Missing()) {
		v, ok = o.stringMethod()
	}
	if !ok {
		return o.unknown()
	}
	return o.Derive(v, o.operands()...)
}

func (o operation) mapMethod() (eval.Value, bool) {
	if o.subject.Kind != eval.Map && !o.subject.Missing() {
		return eval.Value{}, false
	}
	switch o.name {
	case "get", "pop", "setdefault":
		return o.get(), true
	case "items", "iteritems":
		return entryList(o.Run, Needed(o.Run, o.subject), o.Span, func(e eval.Entry) eval.Value { return tuple(o.Span, e.Key, e.Value) }), true
	case "keys", "iterkeys":
		return sequence(o.Run, o.subject, o.Span), true
	case "values", "itervalues":
		return entryList(o.Run, Needed(o.Run, o.subject), o.Span, func(e eval.Entry) eval.Value { return e.Value }), true
	case "has_key":
		return o.Contains(o.subject, o.arg(0, ""), o.Span), true
	case "copy":
		return o.Copy(o.subject), true
	case "update", "__setitem__":
		if o.subject.Kind == eval.Map && o.name == "update" {
			o.update(o.subject)
		} else if o.subject.Kind == eval.Map {
			o.subject.Map.Set(o.arg(0, ""), o.arg(1, ""))
		}
		return eval.NewNull(o.Span), true
	}
	return eval.Value{}, false
}

func (o operation) get() eval.Value {
	key := o.arg(0, "key")
	v := o.Member(o.subject, key, o.Span)
	absent := v.Kind == eval.Undefined
	if absent {
		v = o.Fallback(v, o.Or(1, "default", eval.NewNull(o.Span)))
	}
	switch {
	case o.subject.Kind != eval.Map:
	case o.name == "pop":
		o.subject.Map.Delete(o.Run, key.String())
	case o.name == "setdefault" && absent:
		o.subject.Map.Set(key, v)
	}
	return v
}

func (o operation) listMethod() (eval.Value, bool) {
	list := o.subject.List
	if list == nil {
		list = &eval.Items{}
	}
	o.Spend(len(list.Values) / 16)
	switch first := o.arg(0, ""); o.name {
	case "append":
		list.Values = append(list.Values, first)
	case "extend":
		list.Extend(o.Run, sequence(o.Run, first, o.Span))
	case "insert":
		at := len(slice(list.Values, []eval.Value{{}, first, {}}))
		list.Values = slices.Insert(slices.Clone(list.Values), at, o.arg(1, ""))
	case "remove":
		if at := o.position(list.Values, first); at >= 0 {
			list.Values = slices.Delete(slices.Clone(list.Values), at, at+1)
		}
	case "pop":
		at := o.count(0, "", len(list.Values)-1)
		if at < 0 || at >= len(list.Values) || list.Open {
			return eval.Value{}, false
		}
		item := list.Values[at]
		list.Values = slices.Delete(slices.Clone(list.Values), at, at+1)
		return item, true
	case "sort", "reverse":
		list.Values = o.filter().Items()
	case "index":
		at := o.position(list.Values, first)
		return eval.NewInt(int64(at), o.Span), at >= 0 && !list.Open
	case "copy":
		return o.Copy(o.subject), true
	default:
		return eval.Value{}, false
	}
	return eval.NewNull(o.Span), true
}

func (o operation) position(items []eval.Value, item eval.Value) int {
	return slices.IndexFunc(items, func(v eval.Value) bool { return o.Same(v, item) == eval.Yes })
}

func (o operation) stringMethod() (eval.Value, bool) {
	text, first := o.subject.Text, o.arg(0, "")
	switch o.name {
	case "lower", "upper", "capitalize", "replace", "split":
		return o.filter(), true
	case "rsplit":
		return o.split()
	case "title":
		return eval.NewString(o.Recase(text, func(s string) string { return title(s, func(c rune) bool { return !unicode.IsLetter(c) }) })), o.subject.Known()
	case "isdigit":
		return o.Answer(o.subject, "is all digits", o.Span, func() bool { return text.Len() > 0 && run(text.String(), isDigit) == text.Len() }), true
	case "removeprefix":
		return eval.NewString(text.From(text.Len() - len(strings.TrimPrefix(text.String(), first.String())))), o.subject.Known() && first.Known()
	case "removesuffix":
		return eval.NewString(text.Slice(0, len(strings.TrimSuffix(text.String(), first.String())))), o.subject.Known() && first.Known()
	case "count":
		return eval.NewInt(int64(strings.Count(text.String(), first.String())), o.Span), o.subject.Known() && first.Known() && len(o.Positional) == 1
	case "strip", "lstrip", "rstrip":
		return o.strip(o.name != "rstrip", o.name != "lstrip"), true
	case "splitlines":
		lines := o.Split(text, "\n")
		if last := len(lines.Items()) - 1; lines.Items()[last].Text.Len() == 0 {
			lines.List.Values = lines.Items()[:last]
		}
		return lines, true
	case "join":
		o.Positional = []eval.Value{o.subject}
		return o.then("join", first, 0).filter(), true
	case "format":
		return o.strFormat()
	case "startswith", "endswith":
		if first.Kind != eval.String || !first.Known() {
			return eval.Value{}, false
		}
		has := strings.HasPrefix
		if o.name == "endswith" {
			has = strings.HasSuffix
		}
		predicate := strings.TrimSuffix(o.name, "with") + " with '" + first.String() + "'"
		if has(text.String(), first.String()) {
			return o.Ask(o.subject, predicate, eval.Yes, o.Span), true
		}
		return o.Answer(o.subject, predicate, o.Span, func() bool { return false }), true
	case "find":
		return eval.NewInt(int64(strings.Index(text.String(), first.String())), o.Span), o.subject.Known() && first.Known()
	}
	return eval.Value{}, false
}

// strFormat is Python's str.format, without conversions and format specifications.
func (o operation) strFormat() (eval.Value, bool) {
	var b source.Builder
	for rest, next := o.subject.Text, 0; o.subject.Kind == eval.String; next++ {
		before, after, found := rest.Cut("{")
		if o.Append(&b, before); !found {
			return eval.NewString(b.Text()), true
		}
		var field source.Text
		field, rest, found = after.Cut("}")
		position, err := strconv.Atoi(field.String())
		if field.Len() == 0 {
			position = next
		} else if err != nil || position < 0 {
			position = len(o.Positional)
		}
		v, given := o.Get(position, field.String())
		if !found || !given {
			break
		}
		o.Append(&b, o.Format(v))
	}
	return eval.Value{}, false
}
