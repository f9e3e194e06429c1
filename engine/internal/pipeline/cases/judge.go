package cases

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/rules"
)

// Finding is what a case can ask about a finding.
type Finding struct {
	Rule, Path, Message string
	Level               rules.Level
	Line                int
}

func (f Finding) String() string {
	return fmt.Sprintf("%s:%d: %s: %s [%s]", f.Path, f.Line, f.Level, f.Message, f.Rule)
}

func (f Finding) holds(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		return strings.Contains(strings.ToLower(f.Message), strings.ToLower(word))
	})
}

func (w want) String() string {
	places := make([]string, len(w.places))
	for i, p := range w.places {
		places[i] = fmt.Sprintf("%s:%d", p.path, p.first)
		if p.last != p.first {
			places[i] += fmt.Sprint("-", p.last)
		}
	}
	return fmt.Sprintf("%s at %s that holds %q", w.level, strings.Join(places, " or "), strings.Join(w.words, "|"))
}

func (w want) metBy(f Finding) bool {
	placed := slices.ContainsFunc(w.places, func(p place) bool {
		return p.path == f.Path && p.first <= f.Line && f.Line <= p.last
	})
	return placed && f.holds(w.words) && (f.Level == w.level || f.Level > w.level && !w.marked)
}

// Judge says how the findings of each tree fall short. rule is the one rule that ran, or "" if all did.
func (c *Case) Judge(rule string, findings map[*Tree][]Finding) []string {
	var mended []Finding
	for _, tree := range c.Trees {
		if !tree.Bad {
			mended = append(mended, findings[tree]...)
		}
	}
	var failures []string
	for _, tree := range c.Trees {
		problems := c.falseAlarms(rule, findings[tree])
		if tree.Bad {
			problems = append(tree.misses(rule, findings[tree], mended), tree.extras(rule, findings[tree])...)
		}
		for _, problem := range problems {
			failures = append(failures, tree.Name+": "+problem)
		}
	}
	if rule != "" && (!c.Has(true) || !c.Has(false)) {
		failures = append(failures, "a rule's cases need a bad tree and a good one")
	}
	return failures
}

func (c *Case) falseAlarms(rule string, findings []Finding) []string {
	var problems []string
	for _, f := range findings {
		if rule != "" || f.Level == rules.Error || f.Level == rules.Warning && f.holds(c.Fine) {
			problems = append(problems, "unexpected "+f.String())
		}
	}
	return problems
}

func (t *Tree) misses(rule string, findings, mended []Finding) []string {
	if len(t.wants) == 0 {
		if slices.ContainsFunc(findings, func(f Finding) bool { return rule == "" || f.Rule == rule }) {
			return nil
		}
		return []string{"no finding"}
	}
	var problems []string
	for _, w := range t.wants {
		goesWhenMended := func(f Finding) bool {
			return !slices.ContainsFunc(mended, func(m Finding) bool { return m.Rule == f.Rule && m.holds(w.words) })
		}
		switch met := keep(findings, w.metBy); {
		case len(met) == 0:
			problems = append(problems, "missing "+w.String()+nearest(findings, w))
		case rule == "" && !slices.ContainsFunc(met, goesWhenMended):
			problems = append(problems, met[0].Rule+" fires on a good tree too")
		}
	}
	return problems
}

func nearest(findings []Finding, w want) string {
	if i := slices.IndexFunc(findings, func(f Finding) bool { return f.holds(w.words) }); i >= 0 && !w.marked {
		return "; the nearest is " + findings[i].String()
	}
	return ""
}

// extras are the findings that a bad tree does not allow: any beyond its marks, any that the engine
// made in place of the rule's, and an error where the case says that the component starts.
func (t *Tree) extras(rule string, findings []Finding) []string {
	marked := slices.ContainsFunc(t.wants, func(w want) bool { return w.marked })
	starts := len(t.wants) > 0 && !slices.ContainsFunc(t.wants, func(w want) bool { return w.level == rules.Error })
	var problems []string
	for _, f := range findings {
		wanted := slices.ContainsFunc(t.wants, func(w want) bool { return w.metBy(f) })
		if !wanted && (marked || rule != "" && f.Rule != rule) || starts && f.Level == rules.Error {
			problems = append(problems, "unexpected "+f.String())
		}
	}
	return problems
}

func keep(findings []Finding, test func(Finding) bool) []Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return !test(f) })
}
