// Package eval is the partial evaluator that the template languages share.
//
// A front end parses its language into [Node] trees and describes a project as
// a list of [Job]s. [Explore] runs the jobs once with the repository's values,
// and then once for each branch that was left out, with the inputs changed so
// that the branch is taken.
//
// To that end a [Value] remembers which input it comes from (see [Run.Input]),
// and a comparison remembers what would change its answer. A condition that
// rests only on literals and on the target version has no such memory, and so
// its other branch is never forced.
package eval

import (
	"math"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// Kind is the type of a value.
type Kind uint8

// The kinds of value. Undefined is known to be absent; Unknown may be anything.
const (
	Null Kind = iota
	Undefined
	Unknown
	Bool
	Int
	Float
	String
	List
	Map
	Function
)

// Value is what an expression gives. The zero Value is null.
type Value struct {
	Kind Kind
	// pinned marks the target version and the settings that are computed from it.
	pinned bool
	// present marks an unknown value that is at least defined.
	present bool
	// like is the kind that an unknown value is declared to have, or Null.
	like Kind
	// Tag is a language's own refinement of the kind, such as a tuple or a symbol.
	Tag uint8
	// Text is a string's content, which may have holes; a number or Boolean as
	// JSON spells it; or the hole of an unknown or undefined value. For other
	// kinds it is empty, and only says where the value is written.
	Text source.Text
	// List and Map are shared between copies of the value, so changes show in all.
	List *Items
	Map  *Members
	Call func(r *Run, args Args) Value

	from *origin
	test *formula
}

// Args are the arguments of a call.
type Args struct {
	Span       source.Span
	Positional []Value
	// Named may be nil.
	Named *Members
}

// Get returns the argument that has the name or else the position.
func (a Args) Get(position int, name string) (Value, bool) {
	if v, ok := a.Named.Get(name); ok {
		return v, true
	}
	if position < len(a.Positional) {
		return a.Positional[position], true
	}
	return Value{}, false
}

// Or is like Get, with a default.
func (a Args) Or(position int, name string, fallback Value) Value {
	if v, ok := a.Get(position, name); ok {
		return v
	}
	return fallback
}

// NewNull returns null, written at a span.
func NewNull(at source.Span) Value { return Value{Text: source.Mapped("", at)} }

// NewUndefined returns the value of a name that nothing defines. It prints as a hole.
func NewUndefined(name string, at source.Span) Value {
	return Value{Kind: Undefined, Text: source.Hole(name, at)}
}

// NewBool returns a Boolean.
func NewBool(b bool, at source.Span) Value {
	return Value{Kind: Bool, Text: source.Mapped(strconv.FormatBool(b), at)}
}

// NewInt returns an integer.
func NewInt(n int64, at source.Span) Value {
	return Value{Kind: Int, Text: source.Mapped(strconv.FormatInt(n, 10), at)}
}

// NewFloat returns a number that prints with a fraction or an exponent.
func NewFloat(f float64, at source.Span) Value {
	format := byte('f')
	if size := math.Abs(f); size != 0 && (size < 1e-4 || size >= 1e16) {
		format = 'e'
	}
	s := strconv.FormatFloat(f, format, -1, 64)
	if !strings.ContainsAny(s, ".eIN") {
		s += ".0"
	}
	return Value{Kind: Float, Text: source.Mapped(s, at)}
}

// NewString returns a string.
func NewString(text source.Text) Value { return Value{Kind: String, Text: text} }

// Plain returns a string that no file holds.
func Plain(s string) Value { return NewString(source.Plain(s)) }

// NewList returns a list that owns the items.
func NewList(items []Value, at source.Span) Value {
	return Value{Kind: List, Text: source.Mapped("", at), List: &Items{Values: items}}
}

// NewMap returns an empty map.
func NewMap(at source.Span) Value {
	return Value{Kind: Map, Text: source.Mapped("", at), Map: &Members{}}
}

// NewFunction returns a macro, block, lambda or built-in function.
func NewFunction(call func(r *Run, args Args) Value) Value { return Value{Kind: Function, Call: call} }

// String returns the characters of Text.
func (v Value) String() string { return v.Text.String() }

// Span returns where the value is written.
func (v Value) Span() source.Span { return v.Text.Span() }

// True reports whether the value is the Boolean true.
func (v Value) True() bool { return v.Kind == Bool && v.String() == "true" }

// IsNumber reports whether the value is an integer or a float.
func (v Value) IsNumber() bool { return v.Kind == Int || v.Kind == Float }

// Int returns a number without its fraction, and 0 for other kinds.
func (v Value) Int() int64 {
	if v.Kind == Int {
		n, _ := strconv.ParseInt(v.String(), 10, 64)
		return n
	}
	return int64(v.Float())
}

// Float returns a number, and 0 for other kinds.
func (v Value) Float() float64 {
	if !v.IsNumber() {
		return 0
	}
	f, _ := strconv.ParseFloat(v.String(), 64)
	return f
}

// Missing reports whether the value is unknown or undefined.
func (v Value) Missing() bool { return v.Kind == Unknown || v.Kind == Undefined }

// Known reports whether the value itself is fully known; its members need not be.
func (v Value) Known() bool { return !v.Missing() && !v.Open() && v.Text.Known() }

// Open reports whether a list or map may have more members than it shows.
func (v Value) Open() bool {
	return v.Kind == List && v.List.Open || v.Kind == Map && v.Map.Open
}

// Items returns a list's items, and nil for other kinds.
func (v Value) Items() []Value {
	if v.Kind != List {
		return nil
	}
	return v.List.Values
}

// Bare returns the value without its memory of inputs, as a computed value starts out.
func (v Value) Bare() Value {
	if v.Kind != Unknown {
		v.from, v.test = nil, nil
	}
	return v
}

// Like declares the kind of an unknown value, which is then neither null nor
// undefined. Like(Unknown) says no more than that.
func (v Value) Like(kind Kind) Value {
	if v.Kind == Unknown {
		v.present, v.like = true, kind
	}
	return v
}

// Type returns the kind of a value, or the kind that an unknown one is declared to have.
func (v Value) Type() Kind {
	if v.Kind == Unknown {
		return max(v.like, Unknown)
	}
	return v.Kind
}
