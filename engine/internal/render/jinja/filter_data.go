package jinja

import (
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// dataFilter applies the filters that write and read YAML and JSON.
func (o operation) dataFilter() (eval.Value, bool) {
	v := o.subject
	dump := func(indent int, sorted bool) source.Text {
		return o.Dump(v, eval.Style{Indent: indent, SortKeys: o.sortsKeys(sorted)})
	}
	switch o.name {
	case "to_json":
		return o.escapedJSON(dump(o.count(byName, "indent", 0), false), ""), o.arg(byName, "separators").Kind == eval.Null
	case "to_nice_json":
		return o.escapedJSON(dump(o.count(0, "indent", 4), true), ""), true
	case "tojson":
		return o.escapedJSON(dump(o.count(0, "indent", 0), true), "<>&'"), true
	case "json", "yaml_encode":
		return eval.NewString(dump(o.count(byName, "indent", 0), true)), true
	case "to_yaml", "to_nice_yaml":
		return o.toYAML(), true
	case "yaml":
		if o.Truth(o.Or(0, "flow_style", eval.NewBool(true, o.Span))) == eval.Yes {
			return eval.NewString(dump(0, true)), true
		}
		return eval.NewString(o.Dump(v, eval.Style{Block: true, SortKeys: true}).TrimSpace()), true
	case "from_yaml", "from_json", "load_yaml", "load_json":
		return o.decode()
	case "from_yaml_all":
		documents, fault := o.ParseYAML(v.Text)
		list := eval.NewList(nil, v.Span())
		for _, document := range documents {
			list.List.Values = append(list.List.Values, o.FromYAML(document, nil))
		}
		return list, fault == nil && v.Kind == eval.String && v.Known()
	}
	return eval.Value{}, false
}

func (o operation) sortsKeys(fallback bool) bool {
	return o.Truth(o.Or(byName, "sort_keys", eval.NewBool(fallback, o.Span))) == eval.Yes
}

// escapedJSON writes some signs, and what is not ASCII, as \u escapes.
func (o operation) escapedJSON(json source.Text, signs string) eval.Value {
	ascii := o.Truth(o.Or(byName, "ensure_ascii", eval.NewBool(true, o.Span))) == eval.Yes
	return eval.NewString(o.EachLiteral(json, func(text source.Text) source.Text {
		var b source.Builder
		done := 0
		for i, c := range text.String() {
			if (c < utf8.RuneSelf || c == utf8.RuneError || !ascii) && !strings.ContainsRune(signs, c) {
				continue
			}
			o.Append(&b, text.Slice(done, i))
			done = i + utf8.RuneLen(c)
			for _, unit := range utf16.AppendRune(nil, c) {
				b.WriteFor(fmt.Sprintf(`\u%04x`, unit), text.Slice(i, done))
			}
		}
		b.Write(text.From(done))
		return b.Text()
	}))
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
