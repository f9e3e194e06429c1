package ansible

import (
	"cmp"
	"iter"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/ansible/inventory"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// This file evaluates the tasks that set variables: set_fact and register.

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
	setters := v.call.play.book.setters[w.name]
	if v.call.play.book.madeUp {
		// No other role runs between a role's own tasks.
		setters = slices.Clone(setters)
		slices.SortStableFunc(setters, func(a, b *call) int { return cmp.Compare(v.sharesPlay(a), v.sharesPlay(b)) })
	}
	first := slices.IndexFunc(setters, func(c *call) bool { return v.follows(c, w.name) })
	for i, in := range v.history(w, len(setters), func(i int) *call { return setters[i] }) {
		// A fact takes the place of an earlier one even where maps are merged.
		if f := v.factOf(w.run, setters[i], in, w.name, i != first || len(v.definitions[w.name]) > 0); f.set {
			return w.take(origin{value: f.value, fixed: true})
		}
	}
	return false
}

// history gives those of some calls that may have run before the view's, latest first. One that has run in an earlier
// turn of an include around the view's comes with that turn.
func (v *view) history(w *walk, count int, callAt func(int) *call) iter.Seq2[int, *turn] {
	return func(yield func(int, *turn) bool) {
		next := count - 1
		downTo := func(order int) bool {
			for ; next >= 0 && callAt(next).order >= order; next-- {
				if v.follows(callAt(next), w.name) && !yield(next, nil) {
					return false
				}
			}
			return true
		}
		for t := v.turn; t != nil; t = t.outer {
			start, end := within(t.of, count, callAt)
			if start == end {
				continue
			}
			// What is found differs from turn to turn.
			if w.run.DependOn(nil); !downTo(t.of.order) {
				return
			}
			for earlier := t.previous; earlier != nil && t.of != v.call; earlier = earlier.previous {
				for i := end - 1; i >= start; i-- {
					if !yield(i, earlier) {
						return
					}
				}
			}
		}
		downTo(0)
	}
}

// within returns the range of some calls that lie in an include.
func within(include *call, count int, callAt func(int) *call) (start, end int) {
	for start < count && !callAt(start).isWithin(include) {
		start++
	}
	for end = start; end < count && callAt(end).isWithin(include); {
		end++
	}
	return start, end
}

func (v *view) sharesPlay(other *call) int {
	if other.play == v.call.play {
		return 1
	}
	return 0
}

// factOf runs a setter, in an earlier turn if one is given. optional says that the variable has a value without it.
func (v *view) factOf(r *eval.Run, setter *call, in *turn, name string, optional bool) fact {
	if setter.node.Get("register").String() == name {
		return fact{value: registeredBy(r, setter, name), set: true}
	}
	e := v.executionOf(setter, in, optional)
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
	if in != nil {
		// Each turn may need the one before it, so they are run from the first, and do not nest.
		var turns []*turn
		for t := in.previous; t != nil && !e.hasFact(factKey{setter, name, t.of, t}); t = t.previous {
			turns = append(turns, t)
		}
		for _, t := range slices.Backward(turns) {
			v.factOf(r, setter, t, name, optional)
		}
	}
	// Until it is known, a setter that needs its own result finds the earlier value.
	e.facts[key] = f
	r.Read(setter.file.path)
	f.trace = e.traced(r, func() {
		f.value = r.Computed(func() eval.Value {
			e.run(r, setter, func(own *view) {
				value, isSet := own.factValue(r, name)
				if !isSet {
					return
				}
				f.value, f.set = value, true
				e.earlier, e.earlierIn = map[string]eval.Value{name: f.value}, own.turn
				if own.turn != nil && own.turn.of == setter {
					e.earlierIn = own.turn.outer
				}
				if t := e.earlierIn; t != e.turn {
					e.facts[factKey{setter, name, t.of, t}] = f
				}
			})
			return f.value
		})
	})
	e.facts[key] = f
	return f
}

// traced runs an execution. What it gives holds in any turn of the loops around it, unless it was begun within one.
func (e *execution) traced(r *eval.Run, do func()) *eval.Trace {
	if e.turn == nil {
		return r.TracedWhole(do)
	}
	return r.Traced(func() {
		r.DependOn(nil)
		do()
	})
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

func (s *session) hasFact(key factKey) bool {
	_, known := s.facts[key]
	return known
}

func (c *call) runsOnce() bool {
	return slices.ContainsFunc(c.chain(), func(outer *call) bool { return !outer.isDynamic() && outer.node.Get("run_once").String() == "true" })
}

// registeredBy returns the result of a task. It is unknown, but for the version that kubeadm prints, and a default configuration.
func registeredBy(r *eval.Run, c *call, name string) eval.Value {
	result := eval.NewMap(c.span)
	result.Map.Open = true
	if c.printsVersion() {
		result.Map.Set(eval.Plain("stdout"), r.Version(source.Mapped("v", c.node.Get("register").Span())))
	} else if printed, isKnown := c.printed(); isKnown {
		result.Map.Set(eval.Plain("stdout"), eval.NewString(printed))
	} else {
		return r.Unknown(name, c.span)
	}
	return result
}

// executionOf returns the execution of an earlier call. What encloses both calls is known to run, and is in the same turn
// unless another is given.
func (v *view) executionOf(other *call, in *turn, optional bool) *execution {
	e := &execution{session: v.session, optional: optional}
	if in != nil {
		e.inside, e.turn = in.of, in
		return e
	}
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
