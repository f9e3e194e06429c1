package puppet

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/ruby"
)

// compilation is one run of a job.
type compilation struct {
	module   *module
	language *eval.Language
	used     *usage
	view     *view
	// classifies says that the run is to find the hosts' classes, and has the top scope of these definitions.
	classifies bool
	topScope   []*definition
	// uncertain are the strings that only a file which may not apply gave it.
	uncertain map[string]bool
	instances map[*definition]*instance
	fragments []fragment
	// formatted are the flags that format_arguments gave. If lost is set, a
	// template that they may have been meant for is not in the tree.
	formatted []eval.Value
	lost      bool
}

func (m *module) compile(r *eval.Run, used *usage, v *view) *compilation {
	return &compilation{module: m, language: r.Language, used: used, view: v, instances: map[*definition]*instance{}}
}

// instance is a class, or one resource of a defined type, as far as it has been evaluated.
type instance struct {
	*compilation
	*definition
	scope *eval.Scope
	// writes says that its resources are wanted, and not only its variables.
	writes  bool
	started map[*statement]bool
	// declared holds the classes that it has declared, and nil for those that it has only included.
	declared map[string]*arguments
	// typeDefaults holds the attributes that it gives all its resources of a type.
	typeDefaults map[string][]attribute
	// arguments are what it is declared with. A defined type has them from the
	// start, along with its title; a class looks for them.
	arguments *arguments
	title     *eval.Value
	searched  bool
	// unreached says that the class is declared, but only in branches that are not taken.
	unreached bool
}

func instanceOf(s *eval.Scope) *instance { return eval.HostOf[*instance](s) }

func (d *definition) path() string { return d.at.File.Path }

// qualify returns the name that Hiera has for a parameter.
func (d *definition) qualify(name string) string {
	if d.kind == nodeKind {
		return name
	}
	return d.name + "::" + name
}

func (c *compilation) instance(d *definition) *instance {
	if c.instances[d] == nil {
		c.instances[d] = c.newInstance(d)
	}
	return c.instances[d]
}

func (c *compilation) newInstance(d *definition) *instance {
	i := &instance{compilation: c, definition: d, started: map[*statement]bool{}, declared: map[string]*arguments{}, typeDefaults: map[string][]attribute{}}
	i.scope = &eval.Scope{Host: i, Resolve: i.resolve}
	return i
}

// apply evaluates a job's definition, unless the tree's values leave it out.
func (i *instance) apply(r *eval.Run) {
	r.ReadAt(i.at)
	if i.findDeclaration(r); i.unreached {
		return
	}
	i.runBody(r)
	i.writeFragments(r)
	i.writeLostFlags(r)
}

func (i *instance) runBody(r *eval.Run) {
	r.ReadAt(i.at)
	// Defaults hold for the resources above them too.
	for _, s := range i.statements {
		if s.defaults && !i.module.hasEffect(s) {
			i.run(r, s)
		}
	}
	for _, s := range i.statements {
		if s.refuses || i.module.hasEffect(s) || slices.ContainsFunc(s.resources, i.getsContent) {
			i.run(r, s)
		}
	}
}

// getsContent reports whether the defaults of a type give its resources their content.
func (i *instance) getsContent(kind string) bool {
	return (&resources{kind: kind, defaults: i.typeDefaults[kind]}).mayWrite()
}

// run evaluates a statement, unless that has been done or is under way.
func (i *instance) run(r *eval.Run, s *statement) {
	if r.Spend(1); !i.started[s] {
		i.started[s] = true
		r.ReadAt(i.at)
		defer r.Enter(source.Span{})()
		r.Eval(s.Node, i.scope)
		r.Jump = eval.NoJump
	}
}

// findDeclaration learns what a class is declared with. If several classes give
// it parameters, the first is taken, and each other one is a variant.
func (i *instance) findDeclaration(r *eval.Run) {
	if i.searched || i.kind != classKind {
		return
	}
	i.searched = true
	declarers := i.module.declarers(i.definition)
	for _, reason := range i.module.brokenDeclarers(i.name) {
		r.Skip(reason)
	}
	classes := i.view.classes
	if classes.gets(i.definition) == eval.No {
		// It is checked all the same, as on any hosts.
		classes = nil
	}
	reached := classes.computes(i.name)
	for _, d := range declarers {
		if reached && !d.configures(i.name) || classes.gets(d.definition) == eval.No {
			continue
		}
		caller := i.instance(d.definition)
		r.Aside(func() {
			defer r.Enter(source.Span{})()
			governed := classes.isClosed() || i.module.governed(d.definition)
			if governed {
				caller.findDeclaration(r)
			}
			if !governed || !caller.unreached {
				caller.run(r, d.statement)
			}
		})
		args, found := caller.declared[i.name]
		reached = reached || found
		if args != nil && args != i.arguments && (i.arguments == nil || r.Choice(model.Atom{Subject: cmp.Or(caller.name, caller.path()), Relation: "declares", Object: i.name}, args.at)) {
			i.arguments = args
		}
	}
	i.unreached = len(declarers) > 0 && !reached
}

func (d declarer) configures(class string) bool {
	return slices.Contains(d.statement.configures, class)
}

// resolve gives the variables that have not been evaluated yet. ERB asks too, so it sets the language.
func (i *instance) resolve(r *eval.Run, name string, at source.Span) (eval.Value, bool) {
	defer func(outer *eval.Language) { r.Language = outer }(r.Language)
	r.Language = i.language
	defer r.Enter(source.Span{})()
	if v, ok := i.variable(r, name, at); ok {
		return v, true
	}
	return i.global(r, name, at)
}

// variable returns a variable of the instance, or of a class that it inherits from.
func (i *instance) variable(r *eval.Run, name string, at source.Span) (eval.Value, bool) {
	if v, ok := i.scope.Own(name); ok {
		return v, true
	}
	r.Spend(len(i.parameters) / 8)
	if n := slices.IndexFunc(i.parameters, func(p parameter) bool { return p.name.String() == name }); n >= 0 {
		// A default may lead back to its own parameter.
		i.scope.Set(name, eval.Value{Kind: eval.Unknown, Text: source.Hole(i.qualify(name), at)})
		v := i.bind(r, i.parameters[n])
		i.scope.Set(name, v)
		return v, true
	}
	for _, s := range i.assigners[name] {
		i.run(r, s)
		if v, ok := i.scope.Own(name); ok {
			return v, true
		}
	}
	if v, ok := i.builtIn(r, name, at); ok {
		return v, true
	}
	if parent := i.module.class(i.parent); parent != nil {
		defer r.Enter(at)()
		if v, ok := i.instance(parent).variable(r, name, at); ok {
			return v, true
		}
	}
	return eval.NewNull(at), len(i.assigners[name]) > 0
}

func (i *instance) builtIn(r *eval.Run, name string, at source.Span) (eval.Value, bool) {
	switch {
	case i.kind == nodeKind:
	case name == "module_name":
		first, _, _ := strings.Cut(i.name, "::")
		return eval.Plain(first), true
	case name != "title" && name != "name":
	case i.title != nil:
		return *i.title, true
	case i.kind == classKind:
		return eval.Plain(i.name), true
	default:
		return r.Unknown(i.qualify("title"), at).Like(eval.String), true
	}
	return eval.Value{}, false
}

// global returns a variable of a class by its qualified name, or a fact.
func (i *instance) global(r *eval.Run, name string, at source.Span) (eval.Value, bool) {
	name = strings.TrimPrefix(name, "::")
	if cut := strings.LastIndex(name, "::"); cut >= 0 {
		if class := i.module.class(name[:cut]); class != nil {
			if v, ok := i.instance(class).variable(r, name[cut+2:], at); ok {
				return v, true
			}
		}
	}
	if v, ok := i.givenValue(r, name); ok {
		return r.Input(name, v), true
	}
	if name == "facts" || name == "trusted" {
		if known, found := i.view.facts.Facts(r, strings.TrimPrefix(name+".", "facts."), at); found {
			return r.Input(name, known), true
		}
		return r.Unknown(name, at).Like(eval.Map), true
	}
	if value, known := i.view.facts.Value(name); known {
		return r.Input(name, eval.Plain(value)), true
	}
	for _, d := range i.topScope {
		if len(d.assigners[name]) > 0 {
			return i.instance(d).variable(r, name, at)
		}
	}
	return r.Unknown(name, at), true
}

// function has the functions that need to know where they are called.
func (i *instance) function(c ruby.Call, s *eval.Scope) (eval.Value, bool) {
	switch c.Name {
	case "include", "require", "contain":
		for _, class := range c.On(eval.NewList(c.Args, c.At), "flatten").Items() {
			if name := canonical(class.String()); i.declared[name] == nil {
				i.declared[name] = nil
			}
		}
	case "hiera_include":
		c.Name = "hiera_array"
		classes := i.lookupFunction(c)
		c.Name, c.Args = "include", []eval.Value{classes}
		return i.function(c, s)
	case "ensure_resource":
		i.declare(c.Run, canonical(c.Arg(0).String()), c.Arg(1), argumentsOf(c.Arg(2), c.At))
	case "create_resources", "ensure_resources":
		for _, entry := range c.Arg(1).Map.Entries() {
			values := entry.Value
			if c.Arg(2).Kind != eval.Null {
				values = c.Merge(c.Arg(2), values, false)
			}
			i.declare(c.Run, canonical(c.Arg(0).String()), entry.Key, argumentsOf(values, c.At))
		}
	case "defined":
		if name, isVariable := strings.CutPrefix(c.Arg(0).String(), "$"); isVariable {
			return c.NotNull(c.Lookup(s, name, c.At), c.At), true
		}
		return c.Unknown("defined("+c.Arg(0).String()+")", c.At).Like(eval.Bool), true
	case "fact":
		return get(c, c.Lookup(s, "facts", c.At), c.Arg(0), eval.Value{}), true
	case "getvar":
		name, route, _ := strings.Cut(c.Arg(0).String(), ".")
		return get(c, c.Lookup(s, name, c.At), eval.Plain(route), c.Arg(1)), true
	case "lookup", "hiera", "hiera_hash", "hiera_array":
		return i.lookupFunction(c), true
	case "template", "inline_template", "epp", "inline_epp", "file":
		return i.render(c, s), true
	default:
		return eval.Value{}, false
	}
	return eval.Value{}, true
}

// custom calls a function of the module, which may be written in Puppet or in Ruby.
func (i *instance) custom(c ruby.Call) (v eval.Value) {
	file := path.Join(i.module.dir, "lib/puppet/functions", strings.ReplaceAll(c.Name, "::", "/")+".rb")
	formats := strings.HasSuffix(c.Name, "format_arguments")
	if d := i.module.own(functionKind, c.Name); d != nil {
		body := make(eval.Block, len(d.statements))
		for n, s := range d.statements {
			body[n] = s.Node
		}
		c.ReadAt(d.at)
		function := ruby.Lambda{Parameters: positional(d.parameters), Body: body, Span: d.at}
		v = function.Invoke(c.Run, &eval.Scope{Host: i, Resolve: i.global}, c.Args)
	} else if helper := i.helper(file); helper != nil {
		c.Read(file)
		v = ruby.CallFunction(c, helper)
	} else if formats {
		v = formatArguments(c)
	} else {
		v = c.Foreign(c.Args...)
	}
	if formats {
		i.formatted = append(i.formatted, v)
	}
	return v
}

// helper returns a Ruby file, or nil. Its text is mapped to no file, so that a
// finding lands on the arguments that it was given.
func (i *instance) helper(file string) eval.Node {
	if !i.module.has(file) {
		return nil
	}
	program, _ := i.module.helpers.Get(i.module.tree, file, func(text source.Text) (eval.Node, *source.Error) {
		return ruby.Parse(source.Plain(text.String()))
	})
	return program
}
