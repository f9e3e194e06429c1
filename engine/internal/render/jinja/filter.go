package jinja

import (
	"math"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// filter applies a filter. Old versions of Ansible allow tests as filters too.
func (o operation) filter() eval.Value {
	defer o.Enter(o.Span)()
	if o.name == "default" || o.name == "d" {
		return o.orDefault()
	}
	o.subject = Needed(o.Run, o.subject)
	for _, group := range []func(operation) (eval.Value, bool){
		operation.valueFilter, operation.textFilter, operation.listFilter, operation.dataFilter, operation.test,
	} {
		if v, ok := group(o); ok {
			return o.Derive(v, o.operands()...)
		}
	}
	return o.unknown()
}

func (o operation) orDefault() eval.Value {
	fallback := o.Or(0, "default_value", eval.NewString(source.Mapped("", o.Span)))
	switch {
	case o.subject.Kind == eval.Undefined:
		return o.Fallback(o.subject, fallback)
	case o.flag(1, "boolean") && o.Truth(o.subject) == eval.No:
		return o.Fallback(o.subject, fallback)
	}
	return o.subject
}

func (o operation) valueFilter() (eval.Value, bool) {
	v := o.subject
	switch o.name {
	case "mandatory", "safe":
		return v, true
	case "length", "count":
		return o.Length(v, o.Span), true
	case "bool", "to_bool":
		if v.Kind == eval.Unknown {
			return o.Bool(v, o.Span), true
		}
		switch strings.ToLower(v.String()) {
		case "true", "yes", "on", "1":
			return o.Switch(v, true, o.Span), true
		}
		return o.Switch(v, false, o.Span), v.Text.Known()
	case "ternary":
		yes, no := o.arg(0, "true_val"), o.arg(1, "false_val")
		if o.Decide(eval.Fork{At: o.Span, Then: o.Span, Else: o.Span}, v) {
			return yes, true
		}
		return no, true
	case "int", "float":
		return o.number()
	case "abs":
		if v.Float() < 0 {
			return calculate(v, "*", eval.NewInt(-1, o.Span), o.Span)
		}
		return v, v.IsNumber()
	case "round":
		scale := math.Pow10(o.count(0, "precision", 0))
		round := map[string]func(float64) float64{"": math.RoundToEven, "common": math.RoundToEven, "ceil": math.Ceil, "floor": math.Floor}[o.arg(1, "method").String()]
		if v.Kind == eval.Float && round != nil {
			return eval.NewFloat(round(v.Float()*scale)/scale, o.Span), true
		}
	}
	return eval.Value{}, false
}

func (o operation) number() (eval.Value, bool) {
	v := o.subject
	f, err := strconv.ParseFloat(strings.TrimSpace(v.String()), 64)
	switch {
	case !v.Known() || len(o.Positional) > 1 || math.IsNaN(f) || math.Abs(f) > 1<<53:
		return v, false
	case v.Kind == eval.Int && o.name == "int":
		return v, true
	case v.True():
		f = 1
	case err != nil && v.Kind != eval.Bool:
		if fallback, ok := o.Get(0, "default"); ok {
			return fallback, true
		}
	}
	if o.name == "int" {
		return eval.NewInt(int64(f), v.Span()), true
	}
	return eval.NewFloat(f, v.Span()), true
}

// dataFilter applies the filters that write, read and reshape maps.
func (o operation) dataFilter() (eval.Value, bool) {
	v := o.subject
	sorted := o.Truth(o.Or(len(o.Positional), "sort_keys", eval.NewBool(o.name != "to_json", o.Span))) == eval.Yes
	dump := func(block bool, indent int) (eval.Value, bool) {
		return eval.NewString(o.Dump(v, eval.Style{Block: block, Indent: o.count(len(o.Positional), "indent", indent), SortKeys: sorted})), true
	}
	switch o.name {
	case "to_json", "tojson", "json", "yaml_encode":
		return dump(false, 0)
	case "to_nice_json":
		return dump(false, 4)
	case "to_nice_yaml":
		return dump(true, o.count(0, "", 4))
	case "to_yaml":
		return o.toYAML(sorted), true
	case "yaml":
		if o.Truth(o.Or(0, "flow_style", eval.NewBool(true, o.Span))) == eval.Yes {
			return dump(false, 0)
		}
		return eval.NewString(o.Dump(v, eval.Style{Block: true, SortKeys: true}).TrimSpace()), true
	case "from_yaml", "from_json", "load_yaml", "load_json":
		return o.decode()
	case "combine":
		return o.combine(), true
	case "items", "dictsort":
		pairs := o.then("items", v, 0).method()
		if o.name == "items" {
			return pairs, true
		}
		return o.sorted(pairs, func(pair eval.Value) eval.Value { return o.item(pair, 0) }, false), true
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
	case "traverse":
		return Traverse(o.Run, v, o.arg(0, "key"), o.arg(1, "default"), o.Span), true
	}
	return eval.Value{}, false
}

// toYAML imitates PyYAML's default: flow style for a value without nested collections, and block style otherwise.
func (o operation) toYAML(sorted bool) eval.Value {
	style := eval.Style{SortKeys: sorted}
	for _, entry := range o.Entries(o.subject.Bare(), o.Span) {
		style.Block = style.Block || entry.Value.Kind >= eval.List
	}
	if flow, ok := o.Named.Get("default_flow_style"); ok {
		style.Block = !flow.True()
	}
	if style.Block {
		return eval.NewString(o.Dump(o.subject, style))
	}
	return eval.NewString(o.Concat(o.Dump(o.subject, style), source.Plain("\n")))
}

func (o operation) decode() (eval.Value, bool) {
	if o.subject.Kind != eval.String {
		return o.subject, true
	}
	v, ok := Decode(o.Run, o.subject.Text)
	if !ok && strings.HasPrefix(o.name, "load_") {
		_, fault := o.ParseSole(o.subject.Text)
		reason := template.Unreadable("data", "YAML", fault)
		reason.Span = reason.Span.Or(o.Span)
		o.SkipRendered(reason)
	}
	if ok && strings.HasPrefix(o.name, "load_") && v.Kind == eval.Map {
		// Salt formulas load their defaults this way, and let the pillar override them.
		return o.Inputs("", v), true
	}
	return v, ok
}

// Decode reads a text as one YAML document.
func Decode(r *eval.Run, text source.Text) (eval.Value, bool) {
	document, err := r.ParseSole(text)
	switch {
	case err != nil:
		return eval.Value{}, false
	case document == nil:
		return eval.NewNull(text.Span()), true
	}
	return r.FromYAML(document, nil), true
}

func (o operation) combine() eval.Value {
	merged := eval.NewMap(o.subject.Span().Or(o.Span))
	for _, operand := range append([]eval.Value{o.subject}, o.Positional...) {
		patches := operand.Items()
		if operand.Kind != eval.List {
			patches = []eval.Value{operand}
		}
		for _, patch := range patches {
			merged = o.Merge(merged, patch, o.flag(len(o.Positional), "recursive"))
		}
	}
	return merged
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

// Filter applies a filter by name.
func Filter(r *eval.Run, name string, subject eval.Value, at source.Span, args ...eval.Value) eval.Value {
	return operation{r, eval.Args{Span: at, Positional: args}, name, subject}.filter()
}
