package jinja

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// Native returns the value that Ansible gives a string of a vars file or a task, which may hold tags. If the string
// does not parse, that is reported, and its value is unknown.
//
// From ansible-core 2.19 on, a template that prints one value has that value, and any other is text. Before, each
// was text, and text that spelt a list, a dictionary or a Boolean was then read as one. Options.Engine says which
// applies, and [AnsibleOf] finds it. If it may be either, the baseline has the value that is not text, and a variant
// has the other, so that an error stands only if both releases have it.
func (l *Library) Native(r *eval.Run, s *eval.Scope, text source.Text) eval.Value {
	if !HasTags(text.String()) {
		return eval.NewString(text)
	}
	t := l.inline(r, text, false)
	if t == nil {
		return r.Eval(eval.Unsupported{Text: text}, s)
	}
	v := Needed(r, t.value(r, s))
	modern, classic := t.withLineEnds(r, v), t.classic(r, v, l.Options.Engine)
	switch engine, at := l.Options.Engine, text.Span(); {
	case engine == ModernAnsible || modern.Kind == classic.Kind:
		return modern
	case engine == ClassicAnsible || engine == NativeAnsible:
		return classic
	case modern.Kind == eval.Null:
		return either(r, classic, modern, "2.19 or newer", eval.Fork{At: at})
	case classic.Kind == eval.String:
		return either(r, modern, classic, "older than 2.19", eval.Fork{At: at})
	default:
		// What the author meant no longer works, which is worth a warning.
		return either(r, classic, modern, "2.19 or newer", eval.Fork{At: at, Then: at})
	}
}

// either returns the usual value in the baseline, and the other in the variant for some releases of Ansible.
func either(r *eval.Run, usual, other eval.Value, releases string, fork eval.Fork) eval.Value {
	if r.Decide(fork, r.Ask(r.Unknown("ansible-core", fork.At), "is "+releases, eval.Maybe, fork.At)) {
		return other
	}
	return usual
}

// classic returns what a release before 2.19 makes of the value that a template prints.
func (t *Template) classic(r *eval.Run, v eval.Value, engine Engine) eval.Value {
	native := engine == NativeAnsible || engine == AnyNativeAnsible
	_, isVariable := t.soleExpression().(eval.Name)
	switch {
	case engine == ModernAnsible:
		return v
	case v.Kind == eval.String && !t.staysText():
		if spelt, ok := spelling(r, v.Text, native); ok {
			return r.Derive(spelt, v)
		}
	case native || isVariable:
	case v.IsNumber():
		v.Kind = eval.String
	case v.Kind == eval.Null:
		v.Kind, v.Text = eval.String, source.Mapped("", v.Span())
	}
	return t.withLineEnds(r, v)
}

// staysText reports whether a template ends in one of the filters whose text Ansible never read as a value.
func (t *Template) staysText() bool {
	last, ok := t.soleExpression().(*filtering)
	return ok && slices.Contains([]string{"string", "to_json", "to_nice_json", "to_yaml", "to_nice_yaml"}, last.name)
}

// spelling returns the list, dictionary or Boolean that a text spells in Python. Without jinja2_native, the words
// of JSON count too; with it, numbers and None do.
func spelling(r *eval.Run, text source.Text, native bool) (eval.Value, bool) {
	s := text.String()
	if native {
		s = strings.TrimRight(s, whitespace)
	}
	switch {
	case s == "True" || s == "False":
		return eval.NewBool(s == "True", text.Span()), true
	case strings.HasPrefix(s, "[") || strings.HasPrefix(s, "{"):
	case !native || s != "None" && (s == "" || strings.Trim(s, "-.0123456789") != "" || len(s) > 1 && s[0] == '0' && s[1] != '.'):
		return eval.Value{}, false
	}
	r.Spend(text.Len() / 8)
	t, fault := Parse(asTag(text), Options{})
	if fault != nil || !isConstant(t.soleExpression(), !native) {
		return eval.Value{}, false
	}
	constants := &eval.Scope{}
	constants.Set("null", eval.NewNull(text.Span()))
	return r.Eval(t.soleExpression(), constants), true
}

// isConstant reports whether an expression is made of literals alone.
func isConstant(n eval.Node, json bool) bool {
	var parts []eval.Node
	switch n := n.(type) {
	case eval.Literal:
		return json || n.Value.Kind != eval.Bool || n.Value.Span().String() != n.Value.String()
	case eval.Name:
		return json && n.Text.String() == "null"
	case eval.ListOf:
		parts = n.Items
	case tupleOf:
		parts = n.items
	case eval.MapOf:
		parts = slices.Concat(n.Keys, n.Values)
	case arithmetic:
		sign, ok := n.left.(eval.Literal)
		return ok && sign.Value.Int() == -1 && isConstant(n.right, json)
	default:
		return false
	}
	return !slices.ContainsFunc(parts, func(part eval.Node) bool { return !isConstant(part, json) })
}

// soleExpression returns the expression of a template that is one tag, and otherwise nil.
func (t *Template) soleExpression() eval.Node {
	if len(t.body) != 1 {
		return nil
	}
	only, _ := t.body[0].(eval.Print)
	if printed, ok := only.Value.(finalized); ok {
		return printed.value
	}
	return only.Value
}

// value returns the one value that a template prints, or else its text, without the line ends that Jinja drops.
func (t *Template) value(r *eval.Run, s *eval.Scope) eval.Value {
	if only := t.soleExpression(); only != nil {
		defer r.Enter(t.span)()
		return r.Eval(only, s)
	}
	return soleValue(r, s, t.span, func(s *eval.Scope) source.Text { return t.run(r, s.Child()) })
}

// lastPrinted is the host of a scope that notes what its tags print.
type lastPrinted struct {
	value eval.Value
	any   bool
}

// soleValue returns what render prints: one value as it is, none for nothing at all, and otherwise text.
func soleValue(r *eval.Run, s *eval.Scope, at source.Span, render func(*eval.Scope) source.Text) eval.Value {
	last, inner := &lastPrinted{}, s.Child()
	inner.Host = last
	switch text, v := render(inner), last.value; {
	case !last.any && text.Len() == 0:
		return eval.NewNull(at)
	case last.any && v.Kind != eval.String && r.Format(v).String() == text.String():
		return v
	default:
		return eval.NewString(text)
	}
}

// finalized is the expression of a tag as Ansible prints it: none is nothing, but with jinja2_native, and from 2.19 on a tuple is a list.
type finalized struct {
	value  eval.Node
	engine Engine
}

func (n finalized) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	v := r.Eval(n.value, s)
	if v.Kind == eval.Null && n.engine != NativeAnsible {
		v.Kind = eval.String
		return v
	}
	if n.engine == ModernAnsible {
		v = withoutTuples(r, v)
	}
	if last := eval.HostOf[*lastPrinted](s); last != nil {
		last.value, last.any = v, true
	}
	return v
}

func withoutTuples(r *eval.Run, v eval.Value) eval.Value {
	if v.Kind != eval.List && v.Kind != eval.Map {
		return v
	}
	defer r.Enter(v.Span())()
	v = r.Copy(v)
	v.Tag = 0
	for i, item := range v.Items() {
		v.List.Values[i] = withoutTuples(r, item)
	}
	for _, entry := range v.Map.Entries() {
		v.Map.Set(entry.Key, withoutTuples(r, entry.Value))
	}
	return v
}
