package ruby

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// Call is the call of a method, an operator or a function.
type Call struct {
	*eval.Run
	Name  string
	Self  eval.Value
	Args  []eval.Value
	Block *Block
	At    source.Span
}

// Arg returns an argument, or nil.
func (c Call) Arg(i int) eval.Value {
	if i < len(c.Args) {
		return c.Args[i]
	}
	return eval.NewNull(c.At)
}

// Shift returns the call of a method on the first argument, with the others.
func (c Call) Shift(name string) Call {
	c.Name, c.Self, c.Args = name, c.Arg(0), c.Args[min(1, len(c.Args)):]
	return c
}

// With returns the call with other arguments.
func (c Call) With(args ...eval.Value) Call {
	c.Args = args
	return c
}

// On calls another method, without the block.
func (c Call) On(self eval.Value, name string, args ...eval.Value) eval.Value {
	return Call{Run: c.Run, Name: name, Self: self, Args: args, At: c.At}.Send()
}

// Send calls the method. What is not supported gives an unknown value.
func (c Call) Send() eval.Value {
	switch {
	case c.Self.Tag == objectTag:
		return c.Self.Call(c.Run, eval.Args{Span: c.At, Positional: slices.Concat([]eval.Value{eval.Plain(c.Name), c.Block.value()}, c.Args)})
	case c.Self.Tag == rangeTag && (c.Name == "include?" || c.Name == "cover?"):
		return Matches(c.Run, c.Arg(0), c.Self, c.At)
	case c.Self.Tag == rangeTag:
		c.Self = c.count(c.Self.Items()[0], c.Self.Items()[1])
	}
	if v, ok := c.objectMethod(); ok {
		return v
	}
	if c.Self.Kind == eval.Null {
		// Calling this on nil would raise, so whoever uses the template must have set the value. Treat it as unknown.
		c.Self = c.Unknown(cmp.Or(c.Self.Name(), "nil")+"'s value", c.At)
	}
	if changes(c.Name) && (c.Self.Kind == eval.List || c.Self.Kind == eval.Map) {
		return c.change()
	}
	operands := slices.Concat([]eval.Value{c.Self}, c.Args)
	c.Name = strings.TrimSuffix(c.Name, "!")
	for _, family := range [...]func(Call) (eval.Value, bool){Call.query, Call.iterate, Call.list, Call.hash, Call.text, Call.number} {
		if v, ok := family(c); ok {
			return c.Derive(v, operands...)
		}
	}
	return c.Foreign(operands...)
}

// Foreign returns the result of a call that is not understood. A block may or
// may not run, and nothing is known of what it is given.
func (c Call) Foreign(operands ...eval.Value) eval.Value {
	result := c.Opaque(c.Name, c.At, operands...)
	if c.Block != nil {
		c.Each(result, c.Block.Span, func(_, item eval.Value) { c.Block.Yield(item) })
	}
	return result
}

// objectMethod implements the methods that every value has, nil included.
func (c Call) objectMethod() (eval.Value, bool) {
	switch c.Name {
	case "nil?":
		return c.Not(c.NotNull(c.Self, c.At), c.At), true
	case "defined?":
		return c.NotNull(c.Self, c.At), true
	case "==", "!=", "<", "<=", ">", ">=":
		return c.compare(c.Name), true
	case "eql?", "equal?":
		return c.compare("=="), true
	case "===":
		return Matches(c.Run, c.Arg(0), c.Self, c.At), true
	case "is_a?", "kind_of?", "instance_of?", "=~":
		return c.matches(), true
	case "!~":
		return c.Not(c.matches(), c.At), true
	case "freeze", "itself", "to_sym":
		return c.Self, true
	case "dup", "clone":
		return c.Copy(c.Self), true
	}
	v, ok := c.convert()
	return c.Derive(v, c.Self), ok
}

func (c Call) compare(operator string) eval.Value {
	if other := c.Arg(0); c.Self.Tag == versionTag && other.Tag == versionTag {
		order, ok := eval.CompareVersions(c.Self, other)
		return c.Ordered(c.Self, operator, other, order, ok, c.At)
	}
	if operator == "==" {
		return Equal(c.Run, c.Self, c.Arg(0), c.At)
	}
	if operator == "!=" {
		return c.Not(Equal(c.Run, c.Self, c.Arg(0), c.At), c.At)
	}
	return c.Compare(c.Self, operator, c.Arg(0), c.At)
}

func (c Call) matches() eval.Value {
	switch {
	case IsRegexp(c.Self):
		return Matches(c.Run, c.Arg(0), c.Self, c.At)
	case c.Arg(0).Tag == 0:
		return c.Opaque(c.Name, c.At, c.Self, c.Arg(0))
	}
	return Matches(c.Run, c.Self, c.Arg(0), c.At)
}

func (c Call) convert() (eval.Value, bool) {
	v := c.Self
	switch name := c.Name; {
	case v.Tag == classTag:
		return c.classMethod()
	case name == "to_s" && len(c.Args) == 0 && v.Kind == eval.Null:
		return eval.NewString(v.Text), true
	case name == "to_s" && len(c.Args) == 0:
		return eval.NewString(c.Format(v)), true
	case name == "inspect":
		return eval.NewString(inspect(c.Run, v)), true
	case name == "to_json":
		return eval.NewString(c.Dump(v, eval.Style{})), true
	case name == "to_yaml":
		start := "--- "
		if v.Kind == eval.Unknown || v.Open() || len(v.Items())+len(v.Map.Entries()) > 0 {
			start = "---\n"
		}
		return eval.NewString(c.Concat(source.Plain(start), c.Dump(v, eval.Style{Block: true}))), true
	case name == "to_a" && v.Kind == eval.Null:
		return AsList(v), true
	}
	return eval.Value{}, false
}

func (c Call) classMethod() (eval.Value, bool) {
	switch c.Self.String() + "." + c.Name {
	case "YAML.dump":
		return c.Shift("to_yaml").convert()
	case "JSON.dump", "JSON.generate":
		return c.Shift("to_json").convert()
	case "JSON.pretty_generate":
		return eval.NewString(c.Dump(c.Arg(0), eval.Style{Indent: 2})), true
	case "Gem::Version.new":
		v := c.Arg(0)
		v.Tag = versionTag
		return v, v.Kind == eval.String || v.Kind == eval.Unknown
	case "File.join":
		return eval.NewString(c.Join(c.Args, source.Plain("/"))), true
	case "Array.new":
		return eval.NewList(nil, c.At), len(c.Args) == 0
	case "Hash.new":
		return eval.NewMap(c.At), len(c.Args) == 0 && c.Block == nil
	}
	return eval.Value{}, false
}

// query implements the methods, such as empty?, size and [], that strings, lists, maps and unknown values share.
func (c Call) query() (eval.Value, bool) {
	if kind := c.Self.Kind; c.Block != nil || kind != eval.Unknown && (kind < eval.String || kind > eval.Map) {
		return eval.Value{}, false
	}
	switch c.Name {
	case "empty?":
		return c.Not(c.Filled(c.Self, c.At), c.At), true
	case "size", "length", "count":
		return c.Length(c.Self, c.At), len(c.Args) == 0
	case "include?", "member?", "key?", "has_key?":
		return c.Contains(c.Self, c.Arg(0), c.At), true
	case "[]":
		if key := c.Arg(0); len(c.Args) == 1 && key.Tag != rangeTag && c.Self.Kind != eval.String {
			return c.member(c.Self, key), true
		}
		return c.slice()
	case "fetch":
		member := c.member(c.Self, c.Arg(0))
		if member.Kind == eval.Null && len(c.Args) > 1 {
			member = c.Fallback(member, c.Arg(1))
		}
		return member, true
	case "dig":
		v := c.Self
		for _, key := range c.Args {
			v = c.member(v, key)
		}
		return v, true
	}
	return eval.Value{}, false
}

// member returns a member, or nil. The nil still remembers which input it is, so that it can be treated as set in
// another rendering.
func (c Call) member(container, key eval.Value) eval.Value {
	v := c.Member(container, key, c.At)
	if v.Kind == eval.Undefined {
		v.Kind, v.Text = eval.Null, source.Mapped("", c.At)
	}
	return v
}

// slice takes an index, an index and a length, or a range, of a list or string.
func (c Call) slice() (eval.Value, bool) {
	size := int64(len(c.Self.Items()) + c.Self.Text.Len())
	first, second := c.Arg(0), eval.NewInt(1, c.At)
	if first.Tag == rangeTag {
		first, second = first.Items()[0], first.Items()[1]
	} else if len(c.Args) > 1 {
		second = c.Arg(1)
	}
	if !c.Self.Known() || c.Self.Kind == eval.Map || first.Kind != eval.Int || second.Kind != eval.Int || !isASCII(c.Self.String()) {
		return eval.Value{}, false
	}
	index := func(i int64) int64 {
		if i < 0 {
			return i + size
		}
		return i
	}
	start := index(first.Int())
	length := second.Int()
	if c.Arg(0).Tag == rangeTag {
		length = max(min(index(length), size)+1-start, 0)
	}
	if start < 0 || start > size || length < 0 || start == size && len(c.Args) == 1 && c.Arg(0).Kind == eval.Int {
		return eval.NewNull(c.At), true
	}
	end := start + min(length, size-start)
	if c.Self.Kind == eval.String {
		return eval.NewString(c.Self.Text.Slice(int(start), int(end))), true
	}
	return c.Copy(eval.NewList(c.Self.Items()[start:end], c.At)), true
}

func isASCII(s string) bool { return !strings.ContainsFunc(s, func(c rune) bool { return c > 127 }) }
