package puppet

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/ruby"
)

// call calls a function. In a.f(b), the receiver is the first argument.
type call struct {
	name   string
	args   []eval.Node
	lambda *ruby.Lambda
	at     source.Span
}

func (n *call) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	c := ruby.Call{Run: r, Name: n.name, Args: ruby.ListOf{Items: n.args}.Eval(r, s).Items(), Block: n.lambda.Close(r, s), At: n.at}
	if c.Block != nil {
		c.Block.Indexed = len(n.lambda.Parameters) == 2
	}
	return invoke(c, s)
}

// invoke calls a function of Puppet, of its standard library or of the module. Any other gives an unknown value.
func invoke(c ruby.Call, s *eval.Scope) eval.Value {
	c.Name = strings.TrimPrefix(c.Name, "stdlib::")
	if v, ok := instanceOf(s).function(c, s); ok {
		return v
	}
	if method, ok := methods[c.Name]; ok {
		return c.Shift(method).Send()
	}
	for _, family := range [...]func(ruby.Call) (eval.Value, bool){control, conversion, collection, stringFunction} {
		if v, ok := family(c); ok {
			return c.Derive(v, c.Args...)
		}
	}
	return instanceOf(s).custom(c)
}

// methods are the functions that do what a Ruby method does to their first argument.
var methods = map[string]string{
	"each": "each", "map": "map", "filter": "select", "reduce": "reduce", "any": "any?", "all": "all?",
	"join": "join", "keys": "keys", "values": "values", "size": "size", "length": "size", "unique": "uniq", "reverse": "reverse", "sort": "sort",
	"difference": "-", "intersection": "&", "union": "|", "has_key": "key?", "dig": "dig", "delete_undef_values": "compact",
	"upcase": "upcase", "downcase": "downcase", "strip": "strip", "lstrip": "lstrip", "rstrip": "rstrip", "chomp": "chomp",
	"start_with": "start_with?", "end_with": "end_with?", "Integer": "to_i", "hash": "to_h",
}

func control(c ruby.Call) (eval.Value, bool) {
	v := c.Arg(0)
	switch c.Name {
	case "fail":
		c.Enter(c.At)
		c.Refuse()
	case "next":
		c.Jump = eval.Continue
	case "break":
		c.Jump = eval.Break
	case "return":
		c.Jump = eval.Return
	case "with", "then", "lest":
		return yield(c), c.Block != nil
	case "assert_type":
		v = c.Arg(1)
	case "pick", "pick_default":
		v = pick(c)
	default:
		return v, false
	}
	return v, true
}

// yield runs the lambda of with always, that of then for a value, and that of lest for undef.
func yield(c ruby.Call) eval.Value {
	if c.Block != nil && (c.Name == "with" || c.Decide(eval.Fork{At: c.At, Then: c.Block.Span, Else: c.At, Likely: true}, c.NotNull(c.Arg(0), c.At)) == (c.Name == "then")) {
		return c.Block.Yield(c.Args...)
	}
	return c.Arg(0)
}

// pick returns the first argument that is neither undef nor "", or else the last.
func pick(c ruby.Call) eval.Value {
	absent := eval.Value{}
	for _, v := range c.Args {
		if v.Kind != eval.Null && (v.Kind != eval.String || v.String() != "") {
			return c.Fallback(absent, v)
		}
		absent = v
	}
	return absent
}

func conversion(c ruby.Call) (eval.Value, bool) {
	v := c.Arg(0)
	switch c.Name {
	case "Sensitive", "unwrap":
		return v, c.Block == nil
	case "String":
		return eval.NewString(c.Format(v)), len(c.Args) == 1 && v.Kind < eval.List
	case "Array", "any2array":
		return ruby.AsList(v), v.Kind != eval.Map && (len(c.Args) == 1 && c.Name == "any2array" || c.Arg(1).True() || v.Kind == eval.List)
	case "Hash":
		return c.On(v, "to_h"), !slices.ContainsFunc(v.Items(), func(pair eval.Value) bool { return pair.Kind != eval.List })
	case "str2bool", "Boolean", "any2bool":
		if v.Type() == eval.Bool {
			return v, true
		}
		return c.Switch(v, slices.Contains([]string{"1", "t", "y", "true", "yes"}, strings.ToLower(v.String())), c.At), v.Known()
	case "bool2str":
		return boolToString(c), true
	case "to_yaml":
		return c.On(ruby.Settled(c.Run, v), "to_yaml"), true
	case "to_json", "to_json_pretty":
		return eval.NewString(c.Dump(ruby.Settled(c.Run, v), eval.Style{Indent: 2})), true
	case "is_array", "is_hash", "is_string", "is_bool":
		kind := map[string]eval.Kind{"is_array": eval.List, "is_hash": eval.Map, "is_string": eval.String, "is_bool": eval.Bool}[c.Name]
		return c.Ask(v, strings.ReplaceAll(c.Name, "_", " of type "), ruby.HasKind(c.Run, v, kind), c.At), true
	}
	return v, false
}

func boolToString(c ruby.Call) eval.Value {
	switch {
	case len(c.Args) < 3:
		return eval.NewString(c.Format(c.Arg(0)))
	case c.Decide(eval.Fork{At: c.At, Then: c.At, Else: c.At}, c.Arg(0)):
		return c.Arg(1)
	}
	return c.Arg(2)
}

func collection(c ruby.Call) (eval.Value, bool) {
	v := c.Arg(0)
	switch c.Name {
	case "empty":
		if kind := v.Type(); kind == eval.Int || kind == eval.Float || kind == eval.Bool {
			return eval.NewBool(false, c.At), true
		}
		return c.Not(c.Filled(v, c.At), c.At), true
	case "flatten":
		return c.SameSize(c.On(eval.NewList(c.Args, c.At), "flatten"), v), true
	case "concat":
		list := eval.NewList(nil, c.At)
		for _, more := range c.Args {
			list.List.Extend(c.Run, ruby.AsList(more))
		}
		return list, true
	case "merge", "deep_merge":
		merged := eval.NewMap(v.Span())
		for _, more := range c.Args {
			merged = c.Merge(merged, more, c.Name == "deep_merge")
		}
		return merged, c.Block == nil
	case "member":
		return c.Contains(v.Like(eval.List), c.Arg(1), c.At), c.Arg(1).Kind != eval.List
	case "delete":
		return without(c, v, c.Arg(1)), true
	case "get":
		return get(c, v, c.Arg(1), c.Arg(2)), true
	case "prefix", "suffix":
		return mapMembers(c, func(_, item eval.Value) []eval.Value {
			if c.Name == "prefix" {
				return []eval.Value{c.Arg(1), item}
			}
			return []eval.Value{item, c.Arg(1)}
		}), v.Type() == eval.List || v.Type() == eval.Unknown
	case "join_keys_to_values":
		return mapMembers(c, func(key, item eval.Value) []eval.Value { return []eval.Value{key, c.Arg(1), item} }), true
	}
	return v, false
}

// mapMembers lists the strings that join some parts for each member of the first
// argument, and for each item of a member that is a list.
func mapMembers(c ruby.Call, parts func(key, item eval.Value) []eval.Value) eval.Value {
	list := eval.NewList(nil, c.At)
	c.Each(c.Arg(0), c.At, func(key, member eval.Value) {
		list.List.Open = !c.Arg(0).Known()
		for _, item := range c.On(eval.NewList([]eval.Value{member}, c.At), "flatten").Items() {
			list.List.Values = append(list.List.Values, eval.NewString(c.Join(parts(key, item), source.Text{})))
		}
	})
	return list
}

// get follows a path such as a.0."b.c".
func get(c ruby.Call, v, route, fallback eval.Value) eval.Value {
	if !route.Known() {
		return c.Opaque("get", c.At, v, route)
	}
	for _, step := range c.Pattern(`"[^"]*"|'[^']*'|[^.]+`).FindAllString(route.String(), -1) {
		key := eval.Plain(strings.Trim(step, `"'`))
		if index, err := strconv.ParseInt(step, 10, 64); err == nil {
			key = eval.NewInt(index, c.At)
		}
		v = c.On(v, "fetch", key, eval.Value{})
		if v.Kind == eval.Null {
			return c.Fallback(v, fallback)
		}
	}
	return v
}

func stringFunction(c ruby.Call) (eval.Value, bool) {
	v := c.Arg(0)
	switch c.Name {
	case "split":
		return c.On(v, "split", pattern(c.Arg(1))), true
	case "sprintf":
		return c.On(v, "%", eval.NewList(c.Args[min(1, len(c.Args)):], c.At)), true
	case "regsubst":
		return substitute(c, v), true
	case "versioncmp":
		order, ok := eval.CompareVersions(v, c.Arg(1))
		return eval.NewInt(int64(cmp.Compare(order, 0)), c.At), ok && len(c.Args) == 2
	case "shellquote", "shell_join":
		words := c.On(eval.NewList(c.Args, c.At), "flatten")
		for i, word := range words.Items() {
			if strings.ContainsAny(word.String(), " \t\n\"'\\$`;&|<>()*?") {
				words.List.Values[i] = eval.NewString(c.Quote(word.Text))
			}
		}
		return c.On(words, "join", eval.Plain(" ")), true
	case "dirname":
		return eval.NewString(source.Mapped(path.Dir(v.String()), v.Span())), v.Known()
	case "basename":
		return eval.NewString(source.Mapped(path.Base(v.String()), v.Span())), v.Known() && len(c.Args) == 1
	}
	return v, false
}

func substitute(c ruby.Call, v eval.Value) eval.Value {
	if v.Kind == eval.List {
		defer c.Enter(c.At)()
		list := c.Copy(v.Bare())
		for i, item := range list.Items() {
			list.List.Values[i] = substitute(c, item)
		}
		return list
	}
	method, expression, flags := "sub", c.Arg(1).Text, c.Arg(3).String()
	if strings.Contains(flags, "G") {
		method = "gsub"
	}
	if options := strings.NewReplacer("G", "", "I", "i", "M", "s", "E", "x").Replace(flags); options != "" {
		expression = c.Concat(source.Plain("(?"+options+")"), expression)
	}
	return c.On(v, method, ruby.Regexp(expression), c.Arg(2))
}

// formatArguments turns a hash into flags, as the k8s module's function of that name does.
func formatArguments(c ruby.Call) eval.Value {
	hash := ruby.Settled(c.Run, c.Arg(0))
	flags := eval.NewList(nil, c.At)
	flags.List.Open = !hash.Known()
	for _, entry := range c.Entries(hash, c.At) {
		if entry.Value.Kind != eval.Null {
			flags.List.Values = append(flags.List.Values, eval.NewString(c.Concat(source.Plain("--"), assigned(c, entry))))
		}
	}
	return flags
}

// assigned writes a member as key=value.
func assigned(c ruby.Call, member eval.Entry) source.Text {
	defer c.Enter(c.At)()
	var parts []eval.Value
	switch v := member.Value; v.Kind {
	case eval.List:
		parts = v.Items()
	case eval.Map:
		for _, entry := range c.Entries(v, c.At) {
			parts = append(parts, eval.NewString(assigned(c, entry)))
		}
	default:
		parts = append(parts, v)
	}
	return c.Concat(c.Replace(member.Key.Text, "_", "-", -1), source.Plain("="), c.Join(parts, source.Plain(",")))
}
