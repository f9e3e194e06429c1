package ruby

import (
	"regexp"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// Tags that tell apart the Ruby types which share one of the evaluator's kinds.
const (
	symbolTag  uint8 = iota + 1 // a String
	regexpTag                   // a String
	versionTag                  // a String that compares as a Gem::Version
	rangeTag                    // a List of the first and the last number
	classTag                    // a Function that tests its argument
	objectTag                   // a Function that takes a method's name, block and arguments
)

func symbol(name source.Text) eval.Value {
	return eval.Value{Kind: eval.String, Tag: symbolTag, Text: name}
}

// Regexp returns a regular expression.
func Regexp(text source.Text) eval.Value {
	return eval.Value{Kind: eval.String, Tag: regexpTag, Text: text}
}

// IsRegexp reports whether a value is a regular expression.
func IsRegexp(v eval.Value) bool { return v.Tag == regexpTag }

// Class returns a type, which a case or a match tests values against.
func Class(name source.Text, has func(r *eval.Run, v eval.Value) eval.Truth) eval.Value {
	class := eval.NewFunction(func(r *eval.Run, args eval.Args) eval.Value {
		v := args.Positional[0]
		truth := has(r, v)
		// A type that matches everything but nil, or only nil, is treated as a nil? test, so that both give the same
		// condition.
		switch null, other := has(r, eval.Value{}), has(r, eval.Value{Kind: eval.Unknown}.Like(eval.Unknown)); {
		case null == eval.No && other == eval.Yes:
			return r.NotNull(v, args.Span)
		case null == eval.Yes && other == eval.No:
			return r.Not(r.NotNull(v, args.Span), args.Span)
		case truth != eval.Maybe && v.Kind != eval.Null:
			return eval.NewBool(truth == eval.Yes, args.Span)
		}
		return r.Ask(v, "is of type "+name.String(), truth, args.Span)
	})
	class.Tag, class.Text = classTag, name
	return class
}

// HasKind returns whether a value is of one of the kinds.
func HasKind(r *eval.Run, v eval.Value, kinds ...eval.Kind) eval.Truth {
	truth := eval.No
	for _, kind := range kinds {
		switch {
		case kind == eval.Null:
			truth = max(truth, eval.Yes-r.Truth(r.NotNull(v, source.Span{})))
		case v.Type() == eval.Unknown:
			truth = max(truth, eval.Maybe)
		case v.Type() == kind:
			return eval.Yes
		}
	}
	return truth
}

func class(name string, at source.Span) eval.Value {
	return Class(source.Mapped(name, at), func(r *eval.Run, v eval.Value) eval.Truth {
		switch name {
		case "String":
			return HasKind(r, v, eval.String)
		case "Array":
			return HasKind(r, v, eval.List)
		case "Hash":
			return HasKind(r, v, eval.Map)
		case "Integer", "Fixnum":
			return HasKind(r, v, eval.Int)
		case "Float":
			return HasKind(r, v, eval.Float)
		case "Numeric":
			return HasKind(r, v, eval.Int, eval.Float)
		case "NilClass":
			return HasKind(r, v, eval.Null)
		case "TrueClass", "FalseClass":
			return min(HasKind(r, v, eval.Bool), r.Same(v, eval.NewBool(name == "TrueClass", at)))
		}
		return eval.Maybe
	})
}

// Object returns a value whose methods the host of a template provides.
func Object(method func(Call) eval.Value) eval.Value {
	object := eval.NewFunction(func(r *eval.Run, args eval.Args) eval.Value {
		c := Call{Run: r, Name: args.Positional[0].String(), Args: args.Positional[2:], At: args.Span}
		if block := args.Positional[1]; block.Kind == eval.Function {
			c.Block = &Block{Span: block.Span(), run: func(values []eval.Value) eval.Value { return block.Call(r, eval.Args{Positional: values}) }}
		}
		return method(c)
	})
	object.Tag = objectTag
	return object
}

// Matches returns whether a value is of a class, matches a regular expression,
// lies in a range, or else equals the pattern.
func Matches(r *eval.Run, v, pattern eval.Value, at source.Span) eval.Value {
	switch pattern.Tag {
	case classTag:
		return pattern.Call(r, eval.Args{Span: at, Positional: []eval.Value{v}})
	case rangeTag:
		return r.Both(r.Compare(v, ">=", pattern.Items()[0], at), func() eval.Value { return r.Compare(v, "<=", pattern.Items()[1], at) }, at)
	case regexpTag:
		predicate := "matches /" + source.Display(pattern.String()) + "/"
		compiled := compile(r, pattern)
		if compiled == nil {
			return r.Ask(v, predicate, eval.Maybe, at)
		}
		r.Spend(v.Text.Len())
		return r.Answer(v, predicate, at, func() bool { return v.Kind == eval.String && compiled.MatchString(v.String()) })
	}
	return Equal(r, v, pattern, at)
}

// Equal is [eval.Run.Equal], except that a comparison with nil gives the same condition as nil? does.
func Equal(r *eval.Run, a, b eval.Value, at source.Span) eval.Value {
	if b.Kind == eval.Null && b.Fixed() {
		return r.Not(r.NotNull(a, at), at)
	}
	return r.Equal(a, b, at)
}

// compile returns nil for a pattern that is not known or that Go lacks.
func compile(r *eval.Run, pattern eval.Value) *regexp.Regexp {
	if pattern.Kind != eval.String {
		return nil
	}
	if pattern.Tag != regexpTag {
		return r.Pattern(regexp.QuoteMeta(pattern.String()))
	}
	return r.Pattern("(?m)" + strings.NewReplacer(`\\`, `\\`, `\Z`, `\z`, `\h`, `[[:xdigit:]]`).Replace(pattern.String()))
}

// AsList returns a list as it is, nil as an empty list, and wraps anything else.
func AsList(v eval.Value) eval.Value {
	switch v.Type() {
	case eval.List, eval.Unknown:
		return v
	case eval.Null:
		return eval.NewList(nil, v.Span())
	}
	return eval.NewList([]eval.Value{v}, v.Span())
}

// Settled returns a copy of a value that no longer tracks its inputs, to pass to a general helper such as one that
// formats flags. The helper's branches say nothing about how users may set the inputs, so they must not be explored as
// alternatives.
func Settled(r *eval.Run, v eval.Value) eval.Value {
	defer r.Enter(source.Span{})()
	v = r.Copy(v.Bare().Like(v.Type()))
	for i, item := range v.Items() {
		if item.Kind == eval.Null && item.Name() != "" {
			// A nil parameter that is put in a list without a check is one that users are meant to set.
			item = eval.Value{Kind: eval.Unknown, Text: FormatScalar(item)}
		}
		v.List.Values[i] = Settled(r, item)
	}
	for _, entry := range v.Map.Entries() {
		branchOnOptional(r, entry)
		v.Map.Set(entry.Key, Settled(r, entry.Value))
	}
	return v
}

// branchOnOptional records a branch for a member that is nil unless users set it, so that it is also rendered as set.
// Helpers drop nil members, so its key would otherwise never be checked.
func branchOnOptional(r *eval.Run, member eval.Entry) {
	v, at := member.Value, member.Key.Span()
	if at.IsZero() || v.Name() == "" || r.Truth(r.NotNull(v, at)) == eval.Maybe {
		return
	}
	if v.Kind == eval.Null {
		// Users may be expected to set it, so its absence is no error.
		v = v.Tentative()
	}
	r.Decide(eval.Fork{At: at, Then: at}, r.NotNull(v, at))
}

// Language returns Ruby's ways of testing and printing values.
func Language() *eval.Language {
	return &eval.Language{Format: func(r *eval.Run, v eval.Value) source.Text {
		if v.Kind == eval.List || v.Kind == eval.Map {
			return inspect(r, v)
		}
		return FormatScalar(v)
	}}
}

// FormatScalar prints nil, a Boolean or a class. A nil parameter that is printed without a check is one that users are
// meant to set, so it becomes a hole.
func FormatScalar(v eval.Value) source.Text {
	if v.Kind == eval.Null && v.Name() != "" {
		return source.Hole(v.Name(), v.Span())
	}
	return v.Text
}

func inspect(r *eval.Run, v eval.Value) source.Text {
	switch {
	case v.Kind == eval.Null:
		return source.Mapped("nil", v.Span())
	case v.Tag == symbolTag:
		return r.Concat(source.Plain(":"), v.Text)
	case v.Kind == eval.String:
		return r.Quote(v.Text)
	case v.Kind == eval.List || v.Kind == eval.Map:
		return FormatMembers(r, v, "=>", func(member eval.Value) source.Text { return inspect(r, member) })
	}
	return v.Text
}

// FormatMembers prints a list or map between brackets.
func FormatMembers(r *eval.Run, v eval.Value, arrow string, format func(eval.Value) source.Text) source.Text {
	defer r.Enter(v.Span())()
	brackets := "[]"
	var members []eval.Value
	for _, entry := range r.Entries(v.Bare(), v.Span()) {
		text := format(entry.Value)
		if v.Kind == eval.Map {
			text = r.Concat(format(entry.Key), source.Plain(arrow), text)
		}
		members = append(members, eval.NewString(text))
	}
	if v.Kind == eval.Map {
		brackets = "{}"
	}
	return r.Concat(source.Mapped(brackets[:1], v.Span()), r.Join(members, source.Plain(", ")), source.Plain(brackets[1:]))
}
