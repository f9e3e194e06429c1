package puppet

import (
	"path"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/ruby"
	"github.com/kubevet/kubevet/engine/internal/render/scriptlet"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

func parseERB(text source.Text) (eval.Node, *source.Error) {
	return ruby.ParseERB(text, scriptlet.Dashes)
}

// render has the functions that give the text of a template or file.
func (i *instance) render(c ruby.Call, s *eval.Scope) eval.Value {
	defer c.Enter(c.At)()
	args := c.Args
	if strings.HasSuffix(c.Name, "epp") || c.Name == "file" {
		args = []eval.Value{c.Arg(0)}
	}
	texts := make([]source.Text, len(args))
	for n, arg := range args {
		var ok bool
		if texts[n], ok = i.renderOne(c, s, arg); !ok {
			texts[n], i.lost = c.Opaque(c.Name, c.At, arg).Text, true
		}
	}
	return eval.NewString(c.Concat(texts...))
}

func (i *instance) renderOne(c ruby.Call, s *eval.Scope, arg eval.Value) (source.Text, bool) {
	if c.Name == "file" {
		return i.static(c.Run, i.module.locate("files", arg.String()))
	}
	if !strings.HasPrefix(c.Name, "inline_") {
		name, found := i.findTemplate(c.Run, arg.String())
		if !found {
			return source.Text{}, false
		}
		return i.renderFile(c.Run, s, name, c.Name == "epp", c.Arg(1))
	}
	c.Spend(arg.Text.Len())
	if c.Name == "inline_template" {
		program, fault := parseERB(arg.Text)
		return i.runERB(c.Run, s, program), i.inlineParses(c, "ERB", fault)
	}
	t, fault := parseEPP(arg.Text)
	if len(c.Args) > 1 {
		s = &eval.Scope{Host: i, Resolve: i.global}
	}
	return i.runEPP(c.Run, s.Child(), t, c.Arg(1)), i.inlineParses(c, "EPP", fault)
}

// inlineParses reports whether a template in a string has no fault, and otherwise tells the run.
func (i *instance) inlineParses(c ruby.Call, language string, fault *source.Error) bool {
	if fault != nil && c.Arg(0).Known() && !fault.Span.IsZero() {
		c.SkipRendered(i.module.judge(template.Unreadable("template", language, fault)))
	}
	return fault == nil
}

// findTemplate returns a template's path. If part of the name is unknown, each template that fits is a variant.
func (i *instance) findTemplate(r *eval.Run, name string) (string, bool) {
	wanted := i.module.locate("templates", name)
	if !source.HasHole(name) || !isTemplate(name) {
		return wanted, i.module.has(wanted)
	}
	r.Spend(len(i.module.templates))
	for _, candidate := range i.module.templates {
		if !source.CouldEqual(wanted, candidate) {
			continue
		}
		if file, err := i.module.tree.Read(candidate); err == nil && r.Choice(model.Atom{Subject: "the template", Relation: "is", Object: candidate}, source.Span{File: file}) {
			return candidate, true
		}
	}
	return "", false
}

func (i *instance) renderFile(r *eval.Run, s *eval.Scope, name string, isEPP bool, args eval.Value) (source.Text, bool) {
	m := i.module
	r.Read(name)
	usable := func(language string, fault *source.Error) bool {
		if fault != nil {
			i.skipTemplate(r, name, template.Unreadable("template", language, fault))
		}
		return fault == nil
	}
	if isEPP {
		t, fault := m.epps.Get(m.tree, name, parseEPP)
		return i.runEPP(r, &eval.Scope{Host: i, Resolve: i.global}, t, args), usable("EPP", fault)
	}
	program, fault := m.erbs.Get(m.tree, name, parseERB)
	return i.runERB(r, s, program), usable("ERB", fault)
}

// skipTemplate reports a template that is not checked. One that Puppet refuses stops
// its class, whatever it is for; but one that no manifest names may be a leftover.
func (i *instance) skipTemplate(r *eval.Run, name string, reason source.Error) {
	m := i.module
	switch alone := name == i.path(); {
	case alone && (len(m.manifests) > 0 && len(m.code().faults) == 0 || !m.configures(name)):
		r.Skip(template.Doubtful(reason))
	case m.tree.Relevant(name) || m.hasComponent() && !reason.Unevaluated:
		r.Skip(m.judge(reason))
	}
}

// renderAlone checks a template or file that no manifest installs. What it is given is not known.
func (i *instance) renderAlone(r *eval.Run) {
	name := i.path()
	if !isTemplate(name) {
		if text, ok := i.static(r, name); ok {
			r.Emit(template.Output{ID: name, Template: name, Name: path.Base(name), Text: text})
		}
	} else if text, ok := i.renderFile(r, i.scope, name, path.Ext(name) == ".epp", eval.Value{Kind: eval.Undefined}); ok {
		r.Emit(ruby.Alone(name, text))
	}
}

// runEPP renders a template with a hash of arguments, which is undefined if nothing calls the template.
func (i *instance) runEPP(r *eval.Run, s *eval.Scope, t epp, args eval.Value) source.Text {
	for _, entry := range args.Map.Entries() {
		s.Set(entry.Key.String(), entry.Value)
	}
	for _, p := range t.parameters {
		name := p.name.String()
		v, found := argumentsOf(args, p.name.Span()).get(r, name), p.fallback != nil
		if args.Kind != eval.Undefined {
			s.Set(name, i.passed(r, p, s, v))
			continue
		}
		if given, ok := i.givenValue(r, name); ok {
			v, found = given, true
		}
		s.Set(name, typing{r, s}.input(name, p, i.passed(r, p, s, v), found))
	}
	return r.Capture(func() { r.Eval(t.body, s) })
}

// runERB renders a template that sees the variables of a scope as @name, and through "scope".
func (i *instance) runERB(r *eval.Run, s *eval.Scope, program eval.Node) source.Text {
	top := &eval.Scope{}
	top.Resolve = func(r *eval.Run, name string, at source.Span) (eval.Value, bool) {
		if name == "scope" {
			return ruby.Object(func(c ruby.Call) eval.Value { return i.scopeMethod(c, s) }), true
		}
		variable, ok := strings.CutPrefix(name, "@")
		if !ok {
			return eval.Value{}, false
		}
		// The template may change its own copy.
		v := r.Copy(r.Lookup(s, variable, at))
		top.Set(name, v)
		return v, true
	}
	return ruby.Render(r, ruby.Language(), program, top)
}

func (i *instance) scopeMethod(c ruby.Call, s *eval.Scope) eval.Value {
	defer func(outer *eval.Language) { c.Language = outer }(c.Language)
	c.Language = i.language
	function, isOld := strings.CutPrefix(c.Name, "function_")
	args := c.Arg(0)
	switch {
	case c.Name == "[]" || c.Name == "lookupvar":
		return ruby.Used(c.Copy(c.Lookup(s, args.String(), c.At)), c.At)
	case c.Name == "call_function":
		function, args = args.String(), c.Arg(1)
	case !isOld:
		return c.Foreign(c.Args...)
	}
	if c.Name, c.Args = function, args.Items(); args.Kind != eval.List {
		c.Args = []eval.Value{args}
	}
	return invoke(c, s)
}

// static returns the text of a relevant file that is installed as it is.
func (i *instance) static(r *eval.Run, name string) (source.Text, bool) {
	if !i.module.has(name) || !i.module.tree.Relevant(name) {
		return source.Text{}, false
	}
	r.Read(name)
	file, fault := template.Read(i.module.tree, name)
	if fault != nil {
		r.Skip(i.module.judge(*fault))
		return source.Text{}, false
	}
	return file.Text(), true
}
