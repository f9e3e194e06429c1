package gotemplate

import (
	"fmt"
	"strconv"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// Deferred tags a string of the values that is a template itself. When it is read, it goes to [Engine.Method] without a name.
const Deferred uint8 = 1

// Numbers says what type a tool gives to the whole numbers in its values.
type Numbers bool

// Helm reads values through JSON, so all its numbers are floats, and a million prints as 1e+06.
const (
	Floats   Numbers = true
	Integers Numbers = false
)

// Data returns a node as a value. convert, if it is set, gives the value of each string.
func Data(r *eval.Run, n *yaml.Node, numbers Numbers, convert func(source.Text) eval.Value) eval.Value {
	defer r.Enter(source.Span{})()
	switch {
	case n.Is(yaml.Map):
		v := eval.NewMap(n.Span())
		v.Map.Open = n.Open
		for _, entry := range n.Entries {
			v.Map.Set(eval.NewString(entry.Key), Data(r, entry.Value, numbers, convert))
		}
		return v
	case n.Is(yaml.List):
		v := eval.NewList(make([]eval.Value, len(n.Items)), n.Span())
		for i, item := range n.Items {
			v.List.Values[i] = Data(r, item, numbers, convert)
		}
		if n.Open {
			v.List.Extend(r, r.Unknown("more", n.Span()))
		}
		return v
	case n.Is(yaml.Bool):
		return eval.Value{Kind: eval.Bool, Text: n.Value}
	case n.Is(yaml.Int) && numbers == Integers:
		return eval.Value{Kind: eval.Int, Text: n.Value}
	case n.Is(yaml.Int), n.Is(yaml.Float):
		f, _ := strconv.ParseFloat(n.String(), 64)
		return newFloat(f, n.Span())
	}
	return r.FromYAML(n, convert)
}

func newFloat(f float64, at source.Span) eval.Value {
	return eval.Value{Kind: eval.Float, Text: source.Mapped(fmt.Sprint(f), at)}
}

func isNil(v eval.Value) bool { return v.Kind == eval.Null || v.Kind == eval.Undefined }

// format prints what is no string and no number, as an action does. Nil is a blank that the user may fill in.
func format(r *eval.Run, v eval.Value) source.Text {
	switch v.Kind {
	case eval.Null:
		v.Kind = eval.String
		return r.Format(v)
	case eval.Bool:
		return v.Text
	}
	if !v.Known() || v.Kind == eval.Function {
		return r.Opaque("print", v.Span(), v).Text
	}
	return r.Capture(func() {
		r.Write(source.Mapped(map[eval.Kind]string{eval.List: "[", eval.Map: "map["}[v.Kind], v.Span()))
		for i, entry := range r.Entries(sorted(r, v.Bare()), v.Span()) {
			if i > 0 {
				r.Write(source.Plain(" "))
			}
			if v.Kind == eval.Map {
				r.Write(r.Concat(entry.Key.Text, source.Plain(":")))
			}
			r.Write(spell(r, entry.Value))
		}
		r.Write(source.Mapped("]", v.Span()))
	})
}

// spell prints a value as the verb %v does.
func spell(r *eval.Run, v eval.Value) source.Text {
	text := r.Format(v)
	if v.Kind == eval.Null && text.Len() == 0 {
		return source.Mapped("<nil>", v.Span())
	}
	return text
}

// typeNames has what Go's reflection calls the kind and the type of a value.
var typeNames = [...]struct{ kind, typ string }{
	eval.Null: {"invalid", "<nil>"}, eval.Undefined: {"invalid", "<nil>"}, eval.Bool: {"bool", "bool"}, eval.Int: {"int", "int"},
	eval.Float: {"float64", "float64"}, eval.String: {"string", "string"}, eval.List: {"slice", "[]interface {}"},
	eval.Map: {"map", "map[string]interface {}"}, eval.Function: {"func", "func()"},
}
