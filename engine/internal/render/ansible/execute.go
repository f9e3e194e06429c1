package ansible

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/jinja"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// execution goes through the loops and conditions of a task and of what encloses it.
type execution struct {
	*host
	task *task
	// writes says that the task writes a file, rather than setting a fact.
	writes bool
	// optional says that the baseline does without the task if it is not known to run.
	optional bool
	// ruledOut is set when a condition fails that no input can change.
	ruledOut bool
}

// run calls do for each time that the task runs, with a key that tells them apart.
func (e *execution) run(r *eval.Run, do func(s *eval.Scope, key string)) {
	chain, certain := e.ancestry(e.task)
	if !certain && e.optional {
		at := e.task.span
		if !r.Decide(eval.Fork{At: at, Then: at}, r.Ask(r.Unknown(e.task.file.path, at), "is run", eval.Maybe, at)) {
			return
		}
	}
	e.descend(r, chain, e.scope, "", do)
}

func (e *execution) descend(r *eval.Run, chain []*task, s *eval.Scope, key string, do func(*eval.Scope, string)) {
	if len(chain) == 0 {
		do(s, key)
		return
	}
	t := chain[0]
	defer r.Enter(t.span)()
	s = e.withVars(s, t.node.Get("vars"))
	step := func(s *eval.Scope, key string) {
		e.guard(r, s, listed(t.node.Get("when")), func() { e.descend(r, chain[1:], s, key, do) })
	}
	items, at, loops := e.items(r, s, t.node)
	if !loops {
		step(s, key)
		return
	}
	variable := "item"
	if name := t.node.Get("loop_control", "loop_var"); name != nil {
		variable = name.String()
	}
	r.Each(items, at, func(index, item eval.Value) {
		inner := s.Child()
		inner.Set(variable, item)
		step(e.withVars(inner, t.node.Get("vars")), fmt.Sprintf("%s[%s]", key, index))
	})
}

// withVars returns a scope with a task's vars. Those of a task that writes are
// also seen by the templates of other variables.
func (e *execution) withVars(s *eval.Scope, vars *yaml.Node) *eval.Scope {
	if len(vars.Members()) == 0 {
		return s
	}
	pending := map[string]*yaml.Node{}
	for _, entry := range vars.Members() {
		if _, given := e.given[entry.Key.String()]; !given && !eval.NamesVersion(entry.Key.String(), eval.Value{}) {
			pending[entry.Key.String()] = entry.Value
		}
	}
	if e.writes {
		maps.Copy(e.locals, pending)
	}
	inner := s.Child()
	inner.Resolve = func(r *eval.Run, name string, _ source.Span) (v eval.Value, found bool) {
		node, found := pending[name]
		if found {
			delete(pending, name)
			v = e.value(r, inner, node)
			inner.Set(name, v)
		}
		return v, found
	}
	return inner
}

func listed(node *yaml.Node) []*yaml.Node {
	if node == nil || node.Kind == yaml.List {
		return node.Elements()
	}
	return []*yaml.Node{node}
}

// guard calls do if all the conditions hold.
func (e *execution) guard(r *eval.Run, s *eval.Scope, conditions []*yaml.Node, do func()) {
	if len(conditions) == 0 {
		do()
		return
	}
	condition := conditions[0]
	defer r.Enter(condition.Span())()
	v := e.library.Condition(r, s, condition.Text())
	if e.writes && r.Doubtful(v) && e.picksHosts(condition.String()) {
		// The file is written on some host, or on some run.
		e.guard(r, s, conditions[1:], do)
		return
	}
	r.Branch(eval.Fork{At: condition.Span(), Then: condition.Span(), Likely: !e.optional}, v, func(holds bool) {
		if holds {
			e.guard(r, s, conditions[1:], do)
		} else if v.Fixed() {
			e.ruledOut = true
		}
	})
}

// picksHosts reports whether a condition is about the inventory or the state of a machine.
func (e *execution) picksHosts(condition string) bool {
	if strings.Contains(condition, "distribution") || strings.Contains(condition, "os_family") {
		// Templates ask about these too, and the answers have to agree.
		return false
	}
	words := strings.FieldsFunc(condition, func(c rune) bool { return strings.ContainsRune(" \n.[]()|,=!<>'\"", c) })
	return slices.ContainsFunc(words, func(word string) bool { return word != "item" && isFact(word) || e.registered[word] != nil })
}

// items returns what a task loops over.
func (e *execution) items(r *eval.Run, s *eval.Scope, node *yaml.Node) (items eval.Value, at source.Span, loops bool) {
	for _, entry := range node.Members() {
		keyword := entry.Key.String()
		if keyword != "loop" && !strings.HasPrefix(keyword, "with_") {
			continue
		}
		at, items = entry.Value.Span(), jinja.Needed(r, e.value(r, s, entry.Value))
		switch {
		case keyword == "with_dict":
			items = jinja.Filter(r, "dict2items", items, at)
		case items.Kind == eval.String || !slices.Contains([]string{"loop", "with_list", "with_items"}, keyword):
			items = r.Opaque(keyword, at, items)
		case keyword == "with_items":
			items = jinja.Filter(r, "flatten", items, at, eval.NewInt(1, at))
		}
		return items, at, true
	}
	return items, at, false
}
