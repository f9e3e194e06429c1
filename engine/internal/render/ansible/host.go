package ansible

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/jinja"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// host is the variables that one task sees in one run. As in Ansible, a
// variable's own template is evaluated when the variable is first used.
type host struct {
	*project
	role  string
	scope *eval.Scope
	// locals are the vars of the task and of what encloses it.
	locals map[string]*yaml.Node
	values map[string]eval.Value
	// pending are the variables that are being computed.
	pending []string
	// literal keeps the repository's version instead of the target.
	literal bool
	seen    *progress
}

func (p *project) newHost(role string) *host {
	h := &host{project: p, role: role, locals: map[string]*yaml.Node{}, values: map[string]eval.Value{}}
	h.scope = &eval.Scope{Resolve: h.resolve}
	return h
}

func (h *host) resolve(r *eval.Run, name string, at source.Span) (eval.Value, bool) {
	v, done := h.values[name]
	if !done {
		defer r.Enter(at)()
		if slices.Contains(h.pending, name) {
			// A variable that needs itself is unknown.
			return r.Opaque(name, at), true
		}
		h.pending = append(h.pending, name)
		v = h.compute(r, name, at)
		h.pending = h.pending[:len(h.pending)-1]
		h.values[name] = v
	}
	if v.Missing() && v.Name() == name {
		v.Text = source.Hole(name, at)
	}
	return v, true
}

func (h *host) compute(r *eval.Run, name string, at source.Span) eval.Value {
	if h.seen != nil {
		h.seen.variables[name] = true
	}
	if !h.literal && eval.NamesVersion(name, eval.Value{}) {
		if stated := h.stated(name); eval.NamesVersion(name, eval.NewString(stated)) {
			r.ReadAt(stated.Span())
			return r.Version(stated)
		}
	}
	if node, ok := h.given[name]; ok {
		r.ReadAt(node.Span())
		return h.over(r, name, at, h.value(r, h.scope, node))
	}
	if node, ok := h.locals[name]; ok {
		return h.over(r, name, at, h.value(r, h.scope, node))
	}
	if name == "ansible_os_family" || name == "ansible_facts" {
		// Templates list the families that they support, and a host is of one of them.
		r.Presume("ansible_os_family", eval.Plain("Debian"))
		r.Presume("ansible_facts.os_family", eval.Plain("Debian"))
	}
	if v, ok := h.builtIn(r, name, at); ok {
		return v
	}
	return h.applyFacts(r, name, h.defined(r, name, at))
}

// over returns a value that overrides a variable's definitions. With hash_behaviour = merge, a map adds to them.
func (h *host) over(r *eval.Run, name string, at source.Span, v eval.Value) eval.Value {
	if !h.mergesMaps || v.Kind != eval.Map || len(h.definitions[name]) == 0 {
		return v
	}
	return r.Merge(h.defined(r, name, at), v, true)
}

// merged returns the first definition's value and, while that is a map, merges the weaker ones under it.
func (h *host) merged(r *eval.Run, chosen []*definition, complete bool) eval.Value {
	v := h.value(r, h.scope, chosen[0].node)
	switch {
	case v.Kind != eval.Map:
		return v
	case len(chosen) > 1:
		return r.Merge(h.merged(r, chosen[1:], complete), v, true)
	case !complete:
		return r.Merge(r.Opaque("weaker definitions", v.Span()), v, true)
	}
	return v
}

func (h *host) defined(r *eval.Run, name string, at source.Span) eval.Value {
	chosen, known := h.choose(r, name, h.role)
	var d *definition
	if len(chosen) > 0 {
		d = chosen[0]
	}
	switch {
	case d == nil && h.registered[name] != nil && h.registered[name].printsVersion():
		result := eval.NewMap(at)
		result.Map.Open = true
		result.Map.Set(eval.Plain("stdout"), r.Version(source.Mapped("v", at)))
		return result
	case d == nil && (!known || h.registered[name] != nil || isFact(name)):
		return r.Unknown(name, at)
	case d == nil:
		return h.undefined(r, name, at)
	case d.node.Kind == yaml.Map || d.node.Kind == yaml.List:
		return r.Input(name, h.merged(r, chosen, known))
	}
	if cores, milli := strings.CutSuffix(d.node.String(), "m"); milli && strings.Contains(name, "cpu") && strings.Trim(cores, "0123456789") == "" {
		// Unlike 100m, a number of whole cores is no string once it is pasted into YAML.
		r.Try(name, eval.NewInt(1, source.Span{}), model.Atom{Subject: name, Relation: "is a whole number"}, d.node.Span())
	}
	return r.Setting(name, func() eval.Value { return h.merged(r, chosen, known) })
}

// undefined returns a variable that the repository leaves to its users. Once it is given, its example is tried too.
func (h *host) undefined(r *eval.Run, name string, at source.Span) eval.Value {
	v := r.Input(name, eval.NewUndefined(name, at))
	if e, ok := h.examples[name]; ok && v.Kind != eval.Undefined {
		r.Try(name, e.value, model.Atom{Subject: name, Relation: "is", Object: e.value.String() + ", as in " + e.at.File.Path}, e.at)
	}
	return v
}

// isFact reports whether Ansible itself gives the variable, from the inventory or the machine.
func isFact(name string) bool {
	return strings.HasPrefix(name, "ansible_") || strings.HasPrefix(name, "inventory_") ||
		slices.Contains([]string{"groups", "group_names", "hostvars", "vars", "play_hosts", "playbook_dir", "role_path", "role_name", "omit", "item"}, name)
}

// value evaluates the templates in a node.
func (h *host) value(r *eval.Run, s *eval.Scope, node *yaml.Node) eval.Value {
	return r.FromYAML(node, func(text source.Text) eval.Value {
		if !jinja.HasTags(text.String()) {
			return eval.NewString(text)
		}
		return r.Computed(func() eval.Value { return h.library.Native(r, s, text) })
	})
}

// applyFacts runs the set_fact tasks of a variable over its defined value.
// The role's own come last: no other role runs between them and the task.
func (h *host) applyFacts(r *eval.Run, name string, v eval.Value) eval.Value {
	if len(h.facts[name]) == 0 {
		return v
	}
	var others, own []fact
	for _, f := range h.facts[name] {
		if f.task.file.owner == h.role {
			own = append(own, f)
		} else {
			others = append(others, f)
		}
	}
	return r.Computed(func() eval.Value {
		for _, f := range slices.Concat(others, own) {
			if in := f.task.inPlay(); in != nil && !in.runs(h.role) {
				continue
			}
			h.values[name] = v
			setter := &execution{host: h, task: f.task, optional: v.Kind != eval.Undefined}
			setter.run(r, func(s *eval.Scope, _ string) {
				r.Read(f.task.file.path)
				if set := h.value(r, s, f.node); h.mergesMaps && v.Kind == eval.Map && set.Kind == eval.Map {
					v = r.Merge(v, set, true)
				} else {
					v = set
				}
				h.values[name] = v
			})
		}
		return v
	})
}

func (h *host) builtIn(r *eval.Run, name string, at source.Span) (eval.Value, bool) {
	switch name {
	case "lookup", "query", "q":
		return eval.NewFunction(h.lookup), true
	case "ansible_managed":
		return eval.NewString(source.Mapped("Ansible managed", at)), true
	case "range", "dict", "namespace":
		return r.Opaque(name, at), true
	}
	return eval.Value{}, false
}

// lookup runs the lookup plugins that need nothing but the repository.
func (h *host) lookup(r *eval.Run, args eval.Args) eval.Value {
	plugin := strings.TrimPrefix(args.Or(0, "", eval.Value{}).String(), "ansible.builtin.")
	if term := args.Or(1, "", eval.Value{}); len(args.Positional) == 2 && term.Kind == eval.String && term.Known() {
		switch plugin {
		case "vars":
			v := r.Lookup(h.scope, term.String(), term.Span())
			if fallback, ok := args.Named.Get("default"); ok && v.Kind == eval.Undefined {
				return r.Fallback(v, fallback)
			}
			return v
		case "template":
			if t := h.library.Options.Load(r, term.String(), args.Span); t != nil && len(args.Named.Entries()) == 0 {
				return eval.NewString(t.Render(r, h.scope))
			}
		}
	}
	return r.Opaque("lookup", args.Span, args.Positional...)
}
