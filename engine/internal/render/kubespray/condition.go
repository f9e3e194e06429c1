package kubespray

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/jinja"
)

// condition is a "when" column. It holds if one term of each of its lists does.
type condition [][]term

// test is what a term asks. Those about a variable are spelt after its name.
type test string

const (
	onRelease test = "2."
	onMinor   test = "1."
	inGroup   test = "@"
	isTrue    test = ""
	isOn      test = ":bool"
	isDefined test = "?"
	equals    test = "="
	hasItem   test = "~"
)

type term struct {
	test            test
	negated         bool
	subject, object string
	at              source.Span
}

func conditionOf(column source.Text) (c condition) {
	for _, alternatives := range column.Split(" ") {
		if alternatives.Len() == 0 {
			continue
		}
		var terms []term
		for _, text := range alternatives.Split("|") {
			terms = append(terms, termOf(text))
		}
		c = append(c, terms)
	}
	return c
}

func termOf(text source.Text) term {
	t := term{at: text.Span()}
	t.subject, t.negated = strings.CutPrefix(text.String(), "!")
	for _, t.test = range []test{onRelease, onMinor, inGroup} {
		if strings.HasPrefix(t.subject, string(t.test)) {
			t.object, t.subject = strings.TrimPrefix(t.subject, string(inGroup)), ""
			return t
		}
	}
	for _, t.test = range []test{equals, hasItem, isDefined, isOn} {
		if subject, object, found := strings.Cut(t.subject, string(t.test)); found {
			t.subject, t.object = subject, object
			return t
		}
	}
	t.test = isTrue
	return t
}

func (s *scope) holds(c condition) bool {
	for _, alternatives := range c {
		if !slices.ContainsFunc(alternatives, func(t term) bool { return s.passes(t) != t.negated }) {
			return false
		}
	}
	return true
}

// cause returns where the inventory switches on a condition that holds. It is nowhere if kubespray does so by itself.
func (s *scope) cause(c condition) source.Span {
	for _, t := range slices.Concat(c...) {
		if t.negated || t.test != isTrue && t.test != isOn && t.test != hasItem {
			continue
		}
		v := s.lookup(t.subject)
		if at := slices.IndexFunc(v.Items(), func(item eval.Value) bool { return item.String() == t.object }); at >= 0 {
			v = v.Items()[at]
		}
		if !v.Span().IsZero() && s.r.Truth(v) != eval.No {
			return v.Span()
		}
	}
	return source.Span{}
}

func (s *scope) passes(t term) bool {
	switch t.test {
	case onRelease:
		return runOf(t.object).has(int(s.release))
	case onMinor:
		return runOf(t.object).has(int(s.minor))
	case inGroup:
		return s.in(t.object)
	}
	v := s.lookup(t.subject)
	switch {
	case v.Kind == eval.Undefined:
		return false
	case t.test == isDefined:
		return true
	case t.test == isOn:
		v = jinja.Filter(s.r, "bool", v, t.at)
	case t.test == equals:
		if v.IsNumber() {
			v = eval.NewString(v.Text)
		}
		v = s.r.Equal(v, eval.Plain(t.object), t.at)
	case t.test == hasItem:
		// Before 2.21, the first item of a list of plugins held them all.
		if slices.Contains(strings.Split(s.r.Join(v.Items(), source.Plain(",")).String(), ","), t.object) {
			return true
		}
		v = s.r.Contains(v, eval.Plain(t.object), t.at)
	}
	if !s.r.Doubtful(v) {
		// The branch that an inventory does not take has nothing of its own to check.
		return s.r.Truth(v) == eval.Yes
	}
	return s.r.Decide(eval.Fork{At: t.at, Then: t.at, Else: t.at}, v)
}
