package ansible

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/jinja"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// execution goes through the loops and conditions of a call and of what encloses it.
type execution struct {
	*session
	// inside is a call around it that is known to run, and turn the round that it is in. Both may be nil.
	inside *call
	turn   *turn
	// writes says that the task writes a file, rather than setting a variable.
	writes bool
	// optional says that the baseline does without the task if it is not known to run.
	optional bool
	// earlier are the facts that the earlier turns of its own loop have set, in the turn earlierIn of the includes around it.
	earlier   map[string]eval.Value
	earlierIn *turn
	// ruledOut is set when a condition fails that no input and no other host can change, and unsure when one is only taken to hold.
	ruledOut, unsure bool
	// passedOver is set when the call is skipped for what its play has done before, whatever its own conditions are.
	passedOver bool
}

// run calls do for each time that a call runs.
func (e *execution) run(r *eval.Run, c *call, do func(*view)) {
	chain := c.chain()
	chain = chain[slices.Index(chain, e.inside)+1:]
	if slices.ContainsFunc(chain, (*call).isRare) && !e.perhaps(r, c.file.path, c.span) {
		return
	}
	for _, exit := range c.play.exits {
		if exit.order < c.order && e.leaves(r, exit) {
			e.passedOver = true
			return
		}
	}
	e.descend(r, chain, nil, e.turn, do)
}

// leaves reports whether the host is sure to leave its play at a task. The first host decides for all whether a play ends.
func (s *session) leaves(r *eval.Run, exit *call) bool {
	if exit.module == "end_play" && s.member != nil {
		s = s.on(s.census.audienceOf(exit.play).hosts[0])
	}
	return !slices.ContainsFunc(exit.chain(), (*call).isRare) && s.reaches(r, exit, func(string) bool { return true }) == eval.Yes
}

// isRare reports whether a call runs only after a failure, only if its tag is asked for, or in a way that is not in view.
func (c *call) isRare() bool {
	return c.unreached || c.rescues || slices.ContainsFunc(listed(c.node.Get("tags")), func(tag *yaml.Node) bool { return tag.String() == "never" })
}

// perhaps decides whether something runs that may or may not. A file is written on some host, or on some run.
func (e *execution) perhaps(r *eval.Run, name string, at source.Span) bool {
	e.unsure = true
	return !e.optional || r.Decide(eval.Fork{At: at, Then: at}, r.Ask(r.Unknown(name, at), "is run", eval.Maybe, at))
}

func (e *execution) viewOf(c *call, t *turn) *view {
	v := e.view(c, t)
	if t != nil && t.of == c && t.previous != nil && e.earlierIn == t.outer {
		v.earlier = e.earlier
	}
	return v
}

// descend runs the first call of a chain that is a task of its own. Those before it only lend it their conditions,
// and they lend them to the tasks of an include again.
func (e *execution) descend(r *eval.Run, chain []*call, inherited []*yaml.Node, outer *turn, do func(*view)) {
	last := slices.IndexFunc(chain, func(c *call) bool { return c.isDynamic() || c.picked != "" || c == chain[len(chain)-1] })
	c, rest := chain[last], chain[last+1:]
	defer r.Enter(c.span)()
	if e.isRepeat(r, c) {
		e.passedOver = true
		return
	}
	for _, around := range chain[:last] {
		inherited = slices.Concat(inherited, listed(around.node.Get("when")))
	}
	v := e.viewOf(c, outer)
	e.guard(r, v, inherited, func() {
		e.loop(r, v, func(v *view) {
			e.guard(r, v, listed(c.node.Get("when")), func() {
				if len(rest) == 0 {
					in := e.viewOf(c, v.turn)
					in.entered = true
					do(in)
				} else if e.picks(r, v, rest[len(rest)-1].span) {
					e.descend(r, rest, inherited, v.turn, do)
				}
			})
		})
	})
}

// picks reports whether an include whose name has tags leads to the file or role that its call was followed to.
// If it leads elsewhere, a variant still writes the files.
func (e *execution) picks(r *eval.Run, v *view, at source.Span) bool {
	c := v.call
	if c.picked == "" {
		return true
	}
	var found []string
	unknown := false
	name := r.Computed(func() eval.Value {
		if c.args.Get("file") != nil {
			found, unknown = v.filesOf(r, namesOf(c.task), "tasks")
			return eval.Value{}
		}
		role := v.arg(r, "name")
		found, unknown = []string{v.roleNamed(role.String(), c.file.path)}, !role.Known()
		return role
	})
	switch {
	case unknown:
		return e.perhaps(r, c.picked, at)
	case slices.Contains(found, c.picked):
		return true
	case name.Pinned():
		e.ruledOut = true
		return false
	}
	return e.writes && (v.turn == nil || v.turn.of != c) && r.Choice(model.Atom{Subject: c.picked, Relation: "is included"}, at)
}

// guard calls do if all the conditions hold.
func (e *execution) guard(r *eval.Run, v *view, conditions []*yaml.Node, do func()) {
	if len(conditions) == 0 {
		do()
		return
	}
	condition := conditions[0]
	defer r.Enter(condition.Span())()
	holds := e.library.Condition(r, v.scope, condition.Text())
	if r.Doubtful(holds) {
		e.unsure = true
		if e.writes && e.picksHosts(condition.String()) {
			// The file is written on some host, or on some run.
			holds = eval.NewBool(true, condition.Span())
		}
	}
	r.Branch(eval.Fork{At: condition.Span(), Then: condition.Span(), Likely: !e.optional}, holds, func(answer bool) {
		if answer {
			e.guard(r, v, conditions[1:], do)
		} else if holds.Fixed() && !e.picksHosts(condition.String()) {
			e.ruledOut = true
		}
	})
}

// reach is whether the conditions around a call hold.
type reach struct {
	truth eval.Truth
	trace *eval.Trace
}

// reaches returns whether the conditions around a call hold, without deciding any. It heeds only those that count.
func (s *session) reaches(r *eval.Run, c *call, counts func(condition string) bool) eval.Truth {
	known, done := s.reached[c]
	if done {
		r.DependOn(known.trace)
		return known.truth
	}
	// A condition may need a variable that rests on this answer.
	s.reached[c], known.truth = reach{truth: eval.Maybe}, eval.Yes
	known.trace = r.Traced(func() {
		for _, outer := range c.chain() {
			if outer.loops() {
				known.truth = min(known.truth, eval.Maybe)
			}
			for _, condition := range listed(outer.node.Get("when")) {
				if known.truth != eval.Yes {
					return
				}
				at := c
				if outer.isDynamic() {
					at = outer
				}
				holds := s.library.Condition(r, s.view(at, nil).scope, condition.Text())
				if known.truth = r.Truth(holds); r.Doubtful(holds) || !counts(condition.String()) {
					known.truth = eval.Maybe
				}
			}
		}
	})
	s.reached[c] = known
	return known.truth
}

// isRepeat reports whether Ansible skips a call because its role has run with the same parameters, under a condition that holds.
func (s *session) isRepeat(r *eval.Run, c *call) bool {
	return c.role != nil && slices.ContainsFunc(c.role.twins, func(twin *call) bool {
		return s.reaches(r, twin, func(string) bool { return true }) == eval.Yes
	})
}

// picksHosts reports whether a condition is about the inventory or the state of a machine.
func (p *project) picksHosts(condition string) bool {
	if strings.Contains(condition, "distribution") || mentionsMachine(condition) {
		// Templates ask about these too, and the answers have to agree.
		return false
	}
	for word := range identifiers(condition) {
		if word != "item" && isFact(word) || p.registered[word] {
			return true
		}
	}
	return false
}

// loop calls do with a view for each of the call's items, or with the given one if it has no loop.
func (e *execution) loop(r *eval.Run, v *view, do func(*view)) {
	c := v.call
	items, at, loops := v.items(r)
	if !loops {
		do(v)
		return
	}
	var t *turn
	r.Each(items, at, func(index, item eval.Value) {
		t = &turn{of: c, outer: v.turn, previous: t, key: "[" + index.String() + "]"}
		t.variables = map[string]eval.Value{cmp.Or(c.node.Get("loop_control", "loop_var").String(), "item"): item}
		if name := c.node.Get("loop_control", "index_var"); name != nil {
			t.variables[name.String()] = index
		}
		if v.turn != nil {
			t.key = v.turn.key + t.key
		}
		do(e.viewOf(c, t))
	})
}

// items returns what the call loops over. An include that takes the first file found runs once.
func (v *view) items(r *eval.Run) (items eval.Value, at source.Span, loops bool) {
	for _, entry := range v.call.node.Members() {
		keyword := entry.Key.String()
		if !isLoop(keyword) || v.call.args.Get("file") != nil && v.call.takesFirstFound() {
			continue
		}
		at, items = entry.Value.Span(), jinja.Needed(r, v.value(r, entry.Value))
		return itemsOf(r, keyword, items, at), at, true
	}
	return items, at, false
}

// itemsOf returns the items that a keyword such as with_nested makes of its terms.
func itemsOf(r *eval.Run, keyword string, terms eval.Value, at source.Span) eval.Value {
	filter := func(name string, subject eval.Value, args ...eval.Value) eval.Value {
		return jinja.Filter(r, name, subject, at, args...)
	}
	one, lists := eval.NewInt(1, at), terms.Items()
	switch {
	case keyword == "with_dict":
		return filter("dict2items", terms)
	case keyword == "with_items" && terms.Kind == eval.String && terms.Known():
		return eval.NewList([]eval.Value{terms}, at)
	case terms.Kind == eval.String:
	case keyword == "loop" || keyword == "with_list":
		return terms
	case keyword == "with_items":
		return filter("flatten", terms, one)
	case len(lists) == 0 || terms.Open():
	case keyword == "with_indexed_items":
		var pairs []eval.Value
		flat := filter("flatten", terms, one)
		for _, entry := range r.Entries(flat, at) {
			pairs = append(pairs, eval.NewList([]eval.Value{entry.Key, entry.Value}, at))
		}
		return r.SameSize(eval.NewList(pairs, at), flat)
	case keyword == "with_subelements" && len(lists) == 2:
		pairs := filter("subelements", lists[0], lists[1])
		for _, pair := range pairs.Items() {
			// Unlike the filter, the loop takes the list out of its owner.
			if owner := &pair.Items()[0]; owner.Kind == eval.Map {
				*owner = r.Copy(*owner)
				owner.Map.Delete(r, lists[1].String())
			}
		}
		return pairs
	case slices.ContainsFunc(lists, func(list eval.Value) bool { return list.Kind != eval.List }):
	case keyword == "with_nested":
		return filter("map", filter("product", lists[0], lists[1:]...), eval.Plain("flatten"), one)
	case keyword == "with_together":
		return filter("zip_longest", lists[0], lists[1:]...)
	}
	return r.Opaque(keyword, at, terms)
}
