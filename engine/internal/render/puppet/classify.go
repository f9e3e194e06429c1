package puppet

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/fleet"
)

// classification is what the main manifest gives some hosts. Its methods accept nil, which tells nothing.
type classification struct {
	// reached holds the classes and defined types that they surely or perhaps get, and ran the node definitions.
	reached map[string]eval.Truth
	ran     map[*definition]eval.Truth
	// computed are the classes that are included by no statement that spells their name.
	computed map[string]bool
	// open says that they may get any other class too.
	open bool
	// variables are those of Hiera's levels that they are given.
	variables fleet.Hosts
}

func newClassification() *classification {
	return &classification{reached: map[string]eval.Truth{}, ran: map[*definition]eval.Truth{}, computed: map[string]bool{}}
}

// gets tells whether the hosts get a definition.
func (c *classification) gets(d *definition) eval.Truth {
	switch {
	case c == nil || d.kind == nodeKind && d.name == "":
		return eval.Maybe
	case d.kind == nodeKind:
		return c.ran[d]
	case c.open:
		return max(c.reached[d.name], eval.Maybe)
	}
	return c.reached[d.name]
}

// getsAnyOf tells whether the hosts get some class of a module.
func (c *classification) getsAnyOf(module string) eval.Truth {
	truth := c.gets(&definition{kind: classKind, name: module})
	if c != nil {
		for name, reached := range c.reached {
			if strings.HasPrefix(name, module+"::") {
				truth = max(truth, reached)
			}
		}
	}
	return truth
}

func (c *classification) isClosed() bool { return c != nil && !c.open }

func (c *classification) computes(class string) bool { return c != nil && c.computed[class] }

// either returns what hosts get that have one of some classifications. With none, they get nothing.
func either(all []*classification) *classification {
	if len(all) == 1 {
		return all[0]
	}
	merged := newClassification()
	reached, ran := map[string]int{}, map[*definition]int{}
	for n, c := range all {
		tally(merged.reached, reached, c.reached, len(all))
		tally(merged.ran, ran, c.ran, len(all))
		maps.Copy(merged.computed, c.computed)
		if merged.open = merged.open || c.open; n == 0 {
			merged.variables = slices.Clone(c.variables)
		}
		merged.variables = slices.DeleteFunc(merged.variables, func(t fleet.Test) bool { return c.variables.Within(fleet.Hosts{t}) != eval.Yes })
	}
	return merged
}

// tally adds one of a number of alternatives. What each of them surely has is sure.
func tally[K comparable](merged map[K]eval.Truth, sure map[K]int, one map[K]eval.Truth, alternatives int) {
	for key, truth := range one {
		if truth == eval.Yes {
			sure[key]++
		}
		if merged[key] = eval.Maybe; sure[key] == alternatives {
			merged[key] = eval.Yes
		}
	}
}

// maxBlocks is the number of node definitions up to which each is evaluated anew for a group that may match any.
const maxBlocks = 16

// classify returns what some hosts get, or nil.
func (d *deployment) classify(hosts fleet.Hosts) *classification {
	var all []*classification
	for _, main := range d.mainManifests(hosts) {
		all = append(all, main.classified.Get(hosts.Key(), func() *classification { return main.classify(hosts) }))
	}
	if len(all) == 0 {
		return nil
	}
	return either(all)
}

func (main *mainManifest) classify(hosts fleet.Hosts) *classification {
	if len(main.blocks) == 0 {
		return main.run(hosts, nil)
	}
	blocks := main.blocksOf(hosts)
	anyOf := func(hosts fleet.Hosts) *classification {
		var all []*classification
		for _, block := range blocks {
			all = append(all, main.run(main.withVariables(hosts, block), block))
		}
		return either(all)
	}
	if len(blocks) <= maxBlocks {
		return anyOf(hosts)
	}
	var names strings.Builder
	for _, block := range blocks {
		names.WriteString(block.name)
	}
	return main.shared.Get(names.String(), func() *classification { return anyOf(main.environment) })
}

// run evaluates the top scope and a node definition, which may be nil, in each way that they may go.
func (main *mainManifest) run(hosts fleet.Hosts, block *definition) *classification {
	scopes := slices.Clone(main.top)
	if block != nil {
		scopes = append(scopes, block)
	}
	innermost := scopes[len(scopes)-1]
	return main.runs.Get(innermost.name+"\n"+hosts.Key(), func() *classification {
		v := main.viewOf(hosts, nil)
		v.facts = withSpellings(hosts)
		var all []*classification
		for _, outcome := range fleet.Outcomes(language, innermost.at, func(r *eval.Run) *classification {
			c := &classifier{classification: newClassification(), compilation: main.module.compile(r, nil, v), run: r}
			c.classifies, c.topScope, c.uncertain = true, main.top, map[string]bool{}
			for _, d := range scopes {
				c.ran[d] = eval.Yes
				c.enter(d)
			}
			c.readVariables(innermost, main.variables)
			// Hosts that the manifest gives nothing have their classes from elsewhere.
			c.open = c.open || len(c.reached) == 0
			return c.classification
		}) {
			all = append(all, outcome.Value)
		}
		if len(all) == 0 {
			unknown := newClassification()
			unknown.open, unknown.ran[innermost] = true, eval.Yes
			return unknown
		}
		return either(all)
	})
}

// withSpellings returns the facts of some hosts under all their names.
func withSpellings(hosts fleet.Hosts) fleet.Hosts {
	facts := slices.Clone(hosts)
	for _, t := range hosts {
		for _, other := range spellings[t.Fact] {
			t.Fact = other
			facts = append(facts, t)
		}
	}
	return facts
}

// classifier is one run of a main manifest.
type classifier struct {
	*classification
	*compilation
	run *eval.Run
}

// enter evaluates what includes classes in the top scope or a node definition.
func (c *classifier) enter(d *definition) {
	i := c.instance(d)
	for _, s := range d.statements {
		if len(s.declares) > 0 || s.computesClasses {
			i.run(c.run, s)
		} else if called, isCall := s.Node.(*call); isCall && !slices.Contains([]string{"tag", "debug", "info", "notice", "warning", "err", "fail", "realize"}, called.name) {
			// A function of the site's own, such as role(), may include anything.
			c.open = true
		}
		for _, kind := range s.resources {
			c.reach(kind, eval.Maybe)
		}
	}
	c.reachDeclared(i, eval.Yes)
}

// reachDeclared follows the classes that an instance has included so far.
func (c *classifier) reachDeclared(i *instance, truth eval.Truth) {
	for _, name := range slices.Sorted(maps.Keys(i.declared)) {
		spelt := slices.ContainsFunc(i.statements, func(s *statement) bool { return slices.Contains(s.declares, name) })
		switch {
		case source.HasHole(name):
			c.open = true
			continue
		case !spelt:
			c.computed[name] = true
		}
		if c.uncertain[name] {
			c.reach(name, eval.Maybe)
		} else {
			c.reach(name, truth)
		}
	}
}

// reach notes a class or defined type, and what it leads to. Of its conditions, it only notes that there are some.
func (c *classifier) reach(name string, truth eval.Truth) {
	if c.run.Spend(1); name == "" || c.reached[name] >= truth {
		return
	}
	c.reached[name] = truth
	d := cmp.Or(c.module.class(name), c.module.home(name).own(defineKind, name))
	if d == nil {
		// Of the modules that are not in the tree, only a site's own are likely to include those that are.
		module, _, _ := strings.Cut(name, "::")
		c.open = c.open || slices.Contains([]string{"role", "profile"}, strings.TrimSuffix(module, "s")) || c.module.named(module) != nil && len(c.module.named(module).code().faults) > 0
		return
	}
	defer c.run.Enter(source.Span{})()
	c.reach(d.parent, truth)
	for _, s := range d.statements {
		for _, class := range s.declares {
			c.reach(class, min(truth, s.alwaysDeclares()))
		}
		for _, kind := range s.resources {
			c.reach(kind, eval.Maybe)
		}
		if s.computesClasses {
			i := c.instance(d)
			i.run(c.run, s)
			c.reachDeclared(i, truth)
		}
	}
}

// alwaysDeclares tells whether no condition or loop encloses the classes of a statement.
func (s *statement) alwaysDeclares() eval.Truth {
	switch n := s.Node.(type) {
	case *resources, eval.Block:
		return eval.Yes
	case *call:
		if n.lambda == nil {
			return eval.Yes
		}
	}
	return eval.Maybe
}

func (c *classifier) readVariables(d *definition, names []string) {
	for _, name := range names {
		if v := c.run.Lookup(c.instance(d).scope, name, d.at); v.Kind == eval.String && v.Known() {
			c.variables = append(c.variables, fleet.Is(name, v.String()))
		}
	}
}

// anyOf stands for a value that some files may override or add to. Of lists, such as those of classes, it has all the items.
func (c *compilation) anyOf(r *eval.Run, key string, sure eval.Value, others []eval.Value) eval.Value {
	if sure.Kind != eval.List && sure.Kind != eval.Null || slices.ContainsFunc(others, func(v eval.Value) bool { return v.Kind != eval.List }) {
		return r.Unknown(key, source.Span{})
	}
	all := eval.NewList(slices.Clone(sure.Items()), sure.Span())
	for _, other := range others {
		all.List.Extend(r, other)
		for _, item := range other.Items() {
			if !slices.ContainsFunc(sure.Items(), func(own eval.Value) bool { return own.String() == item.String() }) {
				c.uncertain[canonical(item.String())] = true
			}
		}
	}
	return all
}
