package fleet

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// HostName is the fact that names a host: Puppet's certname, or Salt's minion ID.
const HostName = "host"

// Test is a statement about one fact of a host.
type Test struct {
	Fact    string
	Pattern Pattern
	// Not says that the fact does not match.
	Not bool
	// List says that the fact may have several values, so that matching one pattern says nothing of another.
	List bool
}

// Is returns the test that a fact has a value.
func Is(fact, value string) Test { return Test{Fact: fact, Pattern: Literal(value)} }

// Unknowable returns a test of which the tree tells nothing, other than that it is the same as itself.
func Unknowable(text string) Test { return Test{Pattern: Literal(text), List: true} }

// Negated returns the opposite test.
func (t Test) Negated() Test {
	t.Not = !t.Not
	return t
}

// Hosts are those that pass all of some tests. No tests stand for all hosts.
type Hosts []Test

// Value returns a fact's value, if it is the same on all the hosts.
func (h Hosts) Value(fact string) (string, bool) {
	at := slices.IndexFunc(h, func(t Test) bool { return t.Fact == fact && t.GivesValue() })
	if at < 0 {
		return "", false
	}
	return h[at].Pattern.String(), true
}

// GivesValue reports whether the test leaves its fact one value, which is its pattern.
func (t Test) GivesValue() bool { return t.Pattern.IsLiteral() && !t.Not && !t.List }

// Within tells whether all of the hosts are among some others, none of them, or whether that is not known.
func (h Hosts) Within(others Hosts) eval.Truth {
	truth := eval.Yes
	for _, test := range others {
		truth = min(truth, h.pass(test))
	}
	return truth
}

func (h Hosts) pass(test Test) eval.Truth {
	for _, own := range h {
		if own.Fact != test.Fact {
			continue
		}
		if truth := own.matches(test.Pattern); truth != eval.Maybe && test.Not {
			return eval.Yes - truth
		} else if truth != eval.Maybe {
			return truth
		}
	}
	return eval.Maybe
}

// matches tells whether the fact of a host that passes the test matches a pattern.
func (t Test) matches(pattern Pattern) eval.Truth {
	switch {
	case t.List && !t.Pattern.equal(pattern):
		return eval.Maybe
	case !t.Not:
		return t.Pattern.within(pattern)
	case pattern.within(t.Pattern) == eval.Yes:
		return eval.No
	}
	return eval.Maybe
}

// And returns the hosts that are also among some others, and false if there can be none.
func (h Hosts) And(others ...Test) (Hosts, bool) {
	for _, test := range others {
		switch h.pass(test) {
		case eval.No:
			return nil, false
		case eval.Maybe:
			h = append(slices.Clip(h), test)
		}
	}
	return h, true
}

// Key is equal for the same tests in any order.
func (h Hosts) Key() string {
	tests := make([]string, len(h))
	for i, t := range h {
		tests[i] = fmt.Sprint(t.Fact, "\x00", t.Pattern.text, "\x00", t.Pattern.kind, t.Not)
	}
	slices.Sort(tests)
	return strings.Join(tests, "\n")
}

// Values returns the tests that give a fact other than the host's name its value.
func (h Hosts) Values() Hosts {
	return slices.DeleteFunc(slices.Clone(h), func(t Test) bool { return !t.GivesValue() || KindOf(t.Fact) == OfHost })
}

// Index finds the sets of hosts that others lie in, without going through those that name another host or value.
type Index struct {
	all []Hosts
	// filed has each set under one of its tests of a value, and rest those without such a test.
	filed map[[2]string][]int
	rest  []int
}

// NewIndex returns an index of some sets.
func NewIndex(all []Hosts) *Index {
	x := &Index{all: all, filed: map[[2]string][]int{}}
	for i, hosts := range all {
		var best *Test
		for n, t := range hosts {
			if t.GivesValue() && (best == nil || KindOf(t.Fact) == OfHost) {
				best = &hosts[n]
			}
		}
		if best == nil {
			x.rest = append(x.rest, i)
		} else {
			key := [2]string{best.Fact, best.Pattern.text}
			x.filed[key] = append(x.filed[key], i)
		}
	}
	return x
}

// Around returns, in order, the indexes of the sets that surely hold all of some hosts.
func (x *Index) Around(h Hosts) []int {
	found := slices.Clone(x.rest)
	for _, t := range h {
		found = append(found, x.filed[[2]string{t.Fact, t.Pattern.text}]...)
	}
	slices.Sort(found)
	return slices.DeleteFunc(slices.Compact(found), func(i int) bool { return h.Within(x.all[i]) != eval.Yes })
}
