package ansible

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/render/ansible/inventory"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/jinja"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// session is a host in one run of a job.
type session struct {
	*host
	// literal keeps the repository's version instead of the target.
	literal bool
	// isGuest says that the job is another host's.
	isGuest bool
	facts   map[factKey]fact
	loads   map[loadKey]loading
	reached map[*call]reach
	// sought holds the variables that have been looked for.
	sought map[string]bool
	// others are the sessions of the run's other hosts. All share the map.
	others map[*inventory.Host]*session
}

func (h *host) newSession() *session {
	s := &session{host: h, facts: map[factKey]fact{}, loads: map[loadKey]loading{}, reached: map[*call]reach{}, sought: map[string]bool{}}
	s.others = map[*inventory.Host]*session{h.member: s}
	return s
}

// on returns the session of another host.
func (s *session) on(member *inventory.Host) *session {
	if s.others[member] == nil {
		other := s.newHost(member).newSession()
		other.literal, other.others, other.isGuest = s.literal, s.others, true
		s.others[member] = other
	}
	return s.others[member]
}

// view is the variables that one call sees. As in Ansible, a variable's own template is evaluated when it is first used.
type view struct {
	*session
	call *call
	turn *turn
	// entered says that the conditions around the call are known to hold.
	entered bool
	// bare leaves out the variables of the play, the role and the task, as hostvars does.
	bare bool
	// near are variables that win over all others, and earlier are the facts that the call's earlier turns have set.
	near    variables
	earlier map[string]eval.Value

	scope  *eval.Scope
	values map[string]computed
	// pending are the variables that are being computed.
	pending []string
}

// computed is a variable's value, with what it rests on.
type computed struct {
	value eval.Value
	trace *eval.Trace
}

// turn is one round of a call's loop, within the turns of the includes around it.
type turn struct {
	of        *call
	variables map[string]eval.Value
	// key tells it from the call's other turns.
	key   string
	outer *turn
	// previous is the round before it, or nil.
	previous *turn
}

func (s *session) view(c *call, t *turn) *view {
	v := &view{session: s, call: c, turn: t, values: map[string]computed{}}
	v.scope = &eval.Scope{Resolve: v.resolve}
	return v
}

func (v *view) resolve(r *eval.Run, name string, at source.Span) (eval.Value, bool) {
	for t := v.turn; t != nil; t = t.outer {
		if item, found := t.variables[name]; found {
			r.DependOn(nil)
			return item, true
		}
	}
	known, done := v.values[name]
	if done {
		r.DependOn(known.trace)
	} else {
		defer r.Enter(at)()
		if slices.Contains(v.pending, name) {
			// A variable that needs itself is unknown.
			r.DependOn(nil)
			return r.Opaque(name, at), true
		}
		v.pending = append(v.pending, name)
		known = v.computeOnce(r, name, at)
		v.pending = v.pending[:len(v.pending)-1]
		v.values[name] = known
	}
	value := known.value
	if value.Missing() && value.Name() == name {
		value.Text = source.Hole(name, at)
	}
	return value, true
}

// computeOnce shares a variable between the runs of a job, unless the view is not that of a call on the job's host.
func (v *view) computeOnce(r *eval.Run, name string, at source.Span) (known computed) {
	compute := func() eval.Value { return v.compute(r, name, at) }
	if v.bare || v.near != nil || v.isGuest {
		known.trace = r.Traced(func() { known.value = compute() })
		return known
	}
	slot := eval.Slot{Place: v.call.order, Name: name}
	if v.entered {
		slot.Place = -1 - slot.Place
	}
	known.value, known.trace = r.Reuse(slot, compute)
	return known
}

func (v *view) compute(r *eval.Run, name string, at source.Span) eval.Value {
	if value, isMagic := v.magic(r, name, at); isMagic {
		return value
	}
	if !v.sought[name] && !v.literal {
		v.progress.variables.add(name)
	}
	if v.sought[name] = true; !v.literal {
		if stated, isVersion := v.versionIn(name); isVersion {
			r.ReadAt(stated.Span())
			return r.Version(stated)
		}
	}
	w := v.walk(r, name)
	if len(w.found) == 0 {
		return v.undefined(r, w, at)
	}
	first := w.found[0]
	switch {
	case first.fixed:
		return v.merged(r, w.found, w.unknown)
	case first.node.Kind == yaml.Map || first.node.Kind == yaml.List:
		return r.Input(name, v.merged(r, w.found, w.unknown))
	}
	if cores, milli := strings.CutSuffix(first.node.String(), "m"); milli && strings.Contains(name, "cpu") && strings.Trim(cores, "0123456789") == "" {
		// Unlike 100m, a number of whole cores is no string once it is pasted into YAML.
		r.Try(name, eval.NewInt(1, source.Span{}), model.Atom{Subject: name, Relation: "is a whole number"}, first.node.Span())
	}
	return r.Setting(name, func() eval.Value { return v.merged(r, w.found, w.unknown) })
}

// merged returns the first origin's value and, while that is a map, merges the weaker ones under it.
func (v *view) merged(r *eval.Run, origins []origin, incomplete bool) eval.Value {
	value := origins[0].value
	if origins[0].node != nil {
		value = v.value(r, origins[0].node)
	}
	switch {
	case value.Kind != eval.Map:
		return value
	case len(origins) > 1:
		return r.Merge(v.merged(r, origins[1:], incomplete), value, true)
	case incomplete:
		return r.Merge(r.Opaque("weaker definitions", value.Span()), value, true)
	}
	return value
}

// undefined returns a variable that no definition reaches. If the repository leaves it to its users, its example is tried too.
func (v *view) undefined(r *eval.Run, w *walk, at source.Span) eval.Value {
	name := w.name
	if value, isBuiltIn := v.builtIn(r, name, at); isBuiltIn {
		return value
	}
	if w.unknown || v.registered[name] || isFact(name) && !v.lacks(name) {
		return r.Unknown(name, at)
	}
	value := r.Input(name, eval.NewUndefined(name, at))
	if e, ok := v.examples[name]; ok && value.Kind != eval.Undefined {
		r.Try(name, e.value, model.Atom{Subject: name, Relation: "is", Object: e.value.String() + ", as in " + e.at.File.Path}, e.at)
	}
	return value
}

// value evaluates the templates in a node.
func (v *view) value(r *eval.Run, node *yaml.Node) eval.Value {
	return r.FromYAML(node, func(text source.Text) eval.Value {
		if !jinja.HasTags(text.String()) {
			return eval.NewString(text)
		}
		return r.Computed(func() eval.Value { return v.library.Native(r, v.scope, text) })
	})
}

// arg returns an argument of the call's module.
func (v *view) arg(r *eval.Run, name string) eval.Value { return v.value(r, v.call.args.Get(name)) }

// search returns where the call looks for files.
func (v *view) search() search {
	s := v.searchAt(v.call)
	if len(v.folders) > 0 {
		s.variables[holeOf("inventory_dir")] = v.folders[len(v.folders)-1]
	}
	return s
}
