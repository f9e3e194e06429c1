package ansible

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/ansible/inventory"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// This file evaluates the tasks that set variables: set_fact, register and include_vars.

// fact is what a call sets a variable to.
type fact struct {
	value eval.Value
	// set is false if the call is skipped.
	set   bool
	trace *eval.Trace
}

type factKey struct {
	setter *call
	name   string
	// inside is the innermost call around the setter that is known to run, and turn the round that it is in.
	inside *call
	turn   *turn
}

// follows reports whether another call has run on the host before the view's.
func (v *view) follows(other *call, name string) bool {
	own := v.call.play
	switch {
	case other.play == own || v.member != nil:
		return other.order < v.call.order && (v.member == nil || v.isIn(other.play))
	case own.book.madeUp:
		return true
	}
	// The stand-in may be in the other play. If nothing else gives the variable a value, it must be.
	terms := v.termsOf(other.play)
	return other.order < v.call.order && !slices.ContainsFunc(terms, isLocal) &&
		(len(inventory.Named(terms)) == 0 || slices.Equal(terms, v.termsOf(own)) || len(v.definitions[name]) == 0)
}

// inFacts looks for the last set_fact or register that has run.
func (v *view) inFacts(w *walk) bool {
	if value, found := v.earlier[w.name]; found {
		if w.run.DependOn(nil); w.take(origin{value: value, fixed: true}) {
			return true
		}
	}
	setters := slices.DeleteFunc(slices.Clone(v.call.play.book.setters[w.name]), func(c *call) bool { return !v.follows(c, w.name) })
	if v.call.play.book.madeUp {
		// No other role runs between a role's own tasks.
		slices.SortStableFunc(setters, func(a, b *call) int { return cmp.Compare(v.sharesPlay(a), v.sharesPlay(b)) })
	}
	for i, setter := range slices.Backward(setters) {
		if f := v.factOf(w.run, setter, w.name, i > 0 || len(v.definitions[w.name]) > 0); f.set && w.take(origin{value: f.value, fixed: true}) {
			return true
		}
	}
	return false
}

func (v *view) sharesPlay(other *call) int {
	if other.play == v.call.play {
		return 1
	}
	return 0
}

// factOf runs a setter. optional says that the variable has a value without it.
func (v *view) factOf(r *eval.Run, setter *call, name string, optional bool) fact {
	if setter.node.Get("register").String() == name {
		return fact{value: registeredBy(r, setter, name), set: true}
	}
	e := v.executionOf(setter, optional)
	if v.member != nil && setter.runsOnce() {
		if first := v.census.audienceOf(setter.play).hosts[0]; first != v.member {
			e = &execution{session: v.on(first), optional: optional}
		}
	}
	key := factKey{setter, name, e.inside, e.turn}
	f, known := e.facts[key]
	if known {
		r.DependOn(f.trace)
		return f
	}
	// Until it is known, a setter that needs its own result finds the earlier value.
	e.facts[key] = f
	r.Read(setter.file.path)
	f.trace = r.Traced(func() {
		f.value = r.Computed(func() eval.Value {
			e.run(r, setter, func(in *view) {
				if value, isSet := in.factValue(r, name); isSet {
					f.value, f.set, e.earlier = value, true, map[string]eval.Value{name: value}
				}
			})
			return f.value
		})
	})
	e.facts[key] = f
	return f
}

// factValue returns what the view's call sets a variable to, if it does. One that it sets for another host is unknown.
func (v *view) factValue(r *eval.Run, name string) (eval.Value, bool) {
	for _, entry := range v.call.args.Members() {
		switch key := v.value(r, yaml.NewString(entry.Key)); {
		case key.String() != name:
		case v.call.node.Get("delegate_facts") != nil:
			return r.Unknown(name, v.call.span), true
		default:
			return v.value(r, entry.Value), true
		}
	}
	return eval.Value{}, false
}

func (c *call) runsOnce() bool {
	return slices.ContainsFunc(c.chain(), func(outer *call) bool { return !outer.isDynamic() && outer.node.Get("run_once").String() == "true" })
}

// registeredBy returns the result of a task. It is unknown, but for the version that kubeadm prints.
func registeredBy(r *eval.Run, c *call, name string) eval.Value {
	if !c.printsVersion() {
		return r.Unknown(name, c.span)
	}
	result := eval.NewMap(c.span)
	result.Map.Open = true
	result.Map.Set(eval.Plain("stdout"), r.Version(source.Mapped("v", c.node.Get("register").Span())))
	return result
}

// executionOf returns the execution of an earlier call. What encloses both calls is known to run, and is in the same turn.
func (v *view) executionOf(other *call, optional bool) *execution {
	e := &execution{session: v.session, optional: optional}
	for c := other.parent; c != nil && e.inside == nil && !v.bare; c = c.parent {
		if (v.entered || c.isDynamic()) && v.call.isWithin(c) {
			e.inside, e.turn = c, v.turn
		}
	}
	for e.turn != nil && !e.inside.isWithin(e.turn.of) {
		e.turn = e.turn.outer
	}
	return e
}

// loading is the files that a loader has loaded, strongest first.
type loading struct {
	sure []variables
	// perhaps says that it may have loaded any of its candidates instead.
	perhaps bool
	trace   *eval.Trace
}

func (v *view) inIncludedVars(w *walk) bool {
	return fromLast(v.call.play.book.loadersOf(w.name), func(l *loader) bool {
		return v.follows(l.call, w.name) && (l.play.written != nil || l.play == v.call.play) && v.inLoaded(w, l)
	})
}

// mayDefine reports whether a loader may give a variable a value.
func (l *loader) mayDefine(name string) bool {
	if under := l.args.Get("name"); under != nil {
		return under.String() == name
	}
	return l.anything || slices.ContainsFunc(l.candidates, func(all variables) bool { return all[name] != nil })
}

// inLoaded looks in the files of a loader.
func (v *view) inLoaded(w *walk, l *loader) bool {
	if !l.mayDefine(w.name) {
		return false
	}
	loaded := v.runLoader(w.run, l, len(v.definitions[w.name]) > len(l.candidates))
	if l.args.Get("name") != nil {
		w.unknown = loaded.perhaps
		return w.unknown || len(loaded.sure) > 0 && w.take(origin{node: asMap(loaded.sure)})
	}
	if loaded.perhaps {
		c := v.choices.Get(choiceKey{loader: l, name: w.name}, func() *choice {
			var all []*definition
			for _, candidate := range l.candidates {
				if d := candidate[w.name]; d != nil {
					all = append(all, d)
				}
			}
			return newChoice(all, len(all) == len(v.definitions[w.name]))
		})
		if c.pick(w) {
			return true
		}
	}
	return w.through(loaded.sure...)
}

// asMap writes the variables of some files as one map, in the order of their lines.
func asMap(layers []variables) *yaml.Node {
	node := &yaml.Node{Kind: yaml.Map}
	for _, layer := range slices.Backward(layers) {
		for _, d := range slices.SortedFunc(maps.Values(layer), func(a, b *definition) int { return cmp.Compare(a.key.Span().Start, b.key.Span().Start) }) {
			node.Entries = append(node.Entries, yaml.Entry{Key: d.key, Value: d.node})
		}
	}
	return node
}

func (v *view) runLoader(r *eval.Run, l *loader, optional bool) loading {
	loaded, known := v.loads[l]
	if known {
		r.DependOn(loaded.trace)
		return loaded
	}
	v.loads[l] = loaded
	add := func(in *view) {
		sure, perhaps := in.filesOf(r, l.names, "vars")
		for _, name := range sure {
			loaded.sure = slices.Insert(loaded.sure, 0, v.variablesIn(name))
		}
		loaded.perhaps = loaded.perhaps || perhaps
	}
	loaded.trace = r.Traced(func() {
		if l.module == playModule {
			add(v.view(l.call, nil))
		} else {
			v.executionOf(l.call, optional).run(r, l.call, add)
		}
	})
	v.loads[l] = loaded
	return loaded
}

// filesOf returns what an include loads: the first of some names that exists. perhaps says that an earlier one is not known.
func (v *view) filesOf(r *eval.Run, names []*yaml.Node, folder string) (found []string, perhaps bool) {
	s := v.search()
	for _, written := range names {
		name := v.value(r, written)
		switch {
		case mentionsMachine(written.String()) || source.HasHole(strings.Join(s.places(name.String(), folder), "")):
			perhaps = true
		case v.call.args.Get("dir") != nil:
			return v.filesInFolder(v.call, s, name.String()), perhaps
		default:
			if file, ok := s.find(name.String(), folder); ok {
				return []string{file}, perhaps
			}
		}
	}
	return nil, perhaps
}
