package terraform

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/hcl"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// evaluation is one run of a job.
type evaluation struct {
	*root
	// generators holds the blocks that generate a configuration of Talos, by the hole that stands for it.
	generators map[string]turn
	// survey is nil unless this is that run.
	survey *survey
}

// instance is a module with the values of one call. It computes each of its values when that is first needed.
type instance struct {
	*evaluation
	module *module
	// prefix starts the addresses within it, as "module.nodes[0]." does.
	prefix string
	// call is zero for the root module.
	call     turn
	known    *eval.Scope
	traces   map[string]*eval.Trace
	children map[string]*instance
}

// begin returns the root module for a run.
func (t *root) begin(s *survey) *instance {
	t.current = newInstance(&evaluation{root: t, generators: map[string]turn{}, survey: s}, t.top, "", turn{})
	return t.current
}

// now returns the instance as the current run has it. A value that a variant takes from the baseline leads to those of that run.
func (i *instance) now() *instance {
	switch {
	case i.evaluation == i.current.evaluation:
		return i
	case i.call.block == nil:
		return i.current
	}
	return i.call.now().child()
}

func (t turn) now() turn {
	t.instance = t.instance.now()
	return t
}

func newInstance(e *evaluation, m *module, prefix string, call turn) *instance {
	return &instance{evaluation: e, module: m, prefix: prefix, call: call, known: &eval.Scope{}, traces: map[string]*eval.Trace{}, children: map[string]*instance{}}
}

// once computes a value of the instance. One that needs itself is unknown there.
func (i *instance) once(r *eval.Run, key string, at source.Span, compute func(name string) eval.Value) eval.Value {
	if _, done := i.known.Own(key); !done {
		defer r.Enter(at)()
		i.known.Set(key, eval.Value{Kind: eval.Unknown, Text: source.Hole(i.prefix+key, at)})
		r.Aside(func() {
			v, trace := r.Reuse(eval.Slot{Name: i.prefix + key}, func() eval.Value {
				return r.Computed(func() eval.Value { return compute(i.prefix + key) })
			})
			i.known.Set(key, v)
			i.traces[key] = trace
		})
	}
	r.DependOn(i.traces[key])
	v := r.Lookup(i.known, key, at)
	if v.Kind == eval.Unknown {
		v.Text = source.Mapped(v.String(), at)
	}
	return v
}

func (i *instance) variable(r *eval.Run, name string, at source.Span) eval.Value {
	return i.once(r, "var."+name, at, func(address string) eval.Value {
		declared := i.module.variables[name]
		if declared != nil {
			r.ReadAt(declared.Span)
		}
		if i.survey != nil {
			i.survey.evaluated[symbol(i.module, "var."+name)] = true
		}
		return r.Setting(address, func() eval.Value {
			v, given := i.given(r, name, at)
			if fallback := declared.Get("default"); fallback != nil && (!given || v.Kind == eval.Null && quoted(declared.Get("nullable")) == "false") {
				v, given = i.outer().eval(r, fallback), true
			}
			if !given {
				v = r.Unknown(address, at)
			}
			return hcl.Convert(r, v, declared.Get("type"), i.outer())
		})
	})
}

// given returns what the call, the user or the tfvars files give a variable.
func (i *instance) given(r *eval.Run, name string, at source.Span) (eval.Value, bool) {
	call := i.call
	switch attribute, inFile := i.set.given[name]; {
	case call.block == nil && i.vars[name] != nil:
		r.ReadAt(i.vars[name].Span())
		return r.FromYAML(i.vars[name], nil), true
	case call.block == nil && inFile:
		return i.outer().eval(r, attribute.Value), true
	case call.block != nil && call.block.argument(name) != nil:
		return call.eval(r, call.block.argument(name)), true
	case call.block != nil && call.block.inputs != nil:
		inputs := call.once(r, "inputs", at, func(string) eval.Value { return call.eval(r, call.block.inputs) })
		if v := r.Member(inputs, eval.Plain(name), at); v.Kind != eval.Undefined {
			return v, true
		}
	}
	if call.block == nil && i.set.isBroken() || call.block != nil && call.block.moreInputs {
		return r.Unknown(i.prefix+"var."+name, at), true
	}
	return eval.Value{}, false
}

// value returns a local or an output.
func (i *instance) value(r *eval.Run, address string, at source.Span) eval.Value {
	return i.once(r, address, at, func(name string) eval.Value {
		e := i.module.byAddress[address]
		if e == nil {
			return r.Unknown(name, at)
		}
		if i.survey != nil {
			i.survey.evaluated[symbol(i.module, address)] = true
		}
		return r.Setting(name, func() eval.Value { return i.outer().eval(r, e) })
	})
}

// valueAt returns a variable, a local or an output.
func (i *instance) valueAt(r *eval.Run, v value) eval.Value {
	if name, isVariable := strings.CutPrefix(v.address, "var."); isVariable {
		return i.variable(r, name, v.name.Span())
	}
	return i.value(r, v.address, v.name.Span())
}

// scope is a place in a module, with the names that loops and provisioners define there.
type scope struct {
	*instance
	names map[string]eval.Value
	// trace is what the value of each rests on, if there is one.
	trace *eval.Trace
}

func (i *instance) outer() scope { return scope{instance: i} }

func (s scope) with(name string, v eval.Value) scope {
	names := map[string]eval.Value{}
	maps.Copy(names, s.names)
	names[name], s.names = v, names
	return s
}

// eval evaluates an expression. One that is nil is null.
func (s scope) eval(r *eval.Run, e *hcl.Expression) eval.Value {
	if e == nil {
		return eval.Value{}
	}
	r.ReadAt(e.Span())
	return hcl.Eval(r, e, s)
}

// Resolve implements [hcl.Host].
func (s scope) Resolve(r *eval.Run, names []string, at source.Span) (eval.Value, int) {
	if v, found := s.names[names[0]]; found {
		if s.trace != nil {
			r.DependOn(s.trace)
		}
		return v, 1
	}
	address := addressOf(names)
	used := strings.Count(address, ".") + 1
	switch b := s.module.blockAt[address]; {
	case b != nil:
		return s.blockValue(r, b, at), used
	case used == 2 && names[0] == "var":
		return s.variable(r, names[1], at), used
	case used == 2 && names[0] == "local":
		return s.value(r, address, at), used
	case address == "path.module":
		relative, _ := filepath.Rel(s.top.dir, s.module.dir) // both are relative to the tree
		return eval.NewString(source.Mapped(filepath.ToSlash(relative), at)), used
	case address == "path.root", address == "path.cwd":
		return eval.NewString(source.Mapped(".", at)), used
	}
	return r.Unknown(s.prefix+address, at), used
}

// locate returns the path in the tree that one in an expression means, if exists accepts it. Terraform runs in the root
// module's folder, and Terragrunt in that of the module which it calls. A hole at the start may stand for either.
func (i *instance) locate(written string, exists func(name string) bool) (string, bool) {
	if source.StartsWithHole(written) {
		_, written, _ = strings.Cut(written, "/")
	}
	if written == "" || path.IsAbs(written) || source.HasHole(written) {
		return "", false
	}
	for _, dir := range []string{i.top.dir, i.module.dir} {
		if name := path.Join(dir, written); exists(name) {
			return name, true
		}
	}
	return "", false
}

// File implements [hcl.Host].
func (s scope) File(r *eval.Run, written eval.Value) *source.File {
	name, found := s.locate(written.String(), func(name string) bool { return template.Has(s.tree, name) })
	if !found {
		return nil
	}
	// A file that cannot be read is left to be reported as a plain one.
	file, fault := template.Read(s.tree, name)
	if fault != nil || source.IsSealed(file.Content) {
		return nil
	}
	r.Read(name)
	return file
}

// Files implements [hcl.Host].
func (s scope) Files(r *eval.Run, written eval.Value) (names []string, ok bool) {
	dir, found := s.locate(cmp.Or(written.String(), "."), func(name string) bool { return len(template.Below(s.tree, name)) > 0 })
	if !found {
		return nil, false
	}
	below := template.Below(s.tree, dir)
	r.Spend(len(below) / pathsPerStep)
	if dir == "." {
		return below, true
	}
	for _, name := range below {
		names = append(names, name[len(dir)+1:])
	}
	return names, true
}

const pathsPerStep = 8

// Rendered implements [hcl.Host].
func (s scope) Rendered(file *source.File) {
	if s.survey != nil {
		s.survey.templates[file.Path] = true
	}
}
