package judge

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/parallel"
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/effective"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/rules"
)

// triggered lists the rules that can fire on a component.
func (j *Judge) triggered(c *effective.Component) []*rules.Rule {
	var triggered []*rules.Rule
	for _, rule := range j.rules.For(string(c.Name), int(c.Minor)) {
		if (len(rule.Triggers) == 0 || slices.ContainsFunc(rule.Triggers, c.Triggers)) && j.enabled(rule, c.Launch.From.Path) {
			triggered = append(triggered, rule)
		}
	}
	return triggered
}

// evaluation is the judging of one component.
type evaluation struct {
	ctx       context.Context
	component *effective.Component
	input     *rules.Input
	// certain gives the input without the defaults that a file outside the tree could override.
	certain func() *rules.Input
}

func (j *Judge) evaluate(c *effective.Component, triggered []*rules.Rule) []Finding {
	if len(triggered) == 0 {
		return nil
	}
	e := evaluation{ctx: j.ctx, component: c, input: rules.NewInput(c.Input())}
	e.certain = sync.OnceValue(func() *rules.Input { return rules.NewInput(c.CertainInput()) })
	return slices.Concat(parallel.Map(triggered, e.apply)...)
}

// evaluateOnly evaluates the rules that have some ids.
func (j *Judge) evaluateOnly(c *effective.Component, ids ...string) []Finding {
	return j.evaluate(c, slices.DeleteFunc(j.triggered(c), func(rule *rules.Rule) bool { return !slices.Contains(ids, rule.ID) }))
}

func (e evaluation) apply(rule *rules.Rule) []Finding {
	c := e.component
	results, err := rule.Evaluate(e.ctx, e.input)
	if err != nil {
		return []Finding{{
			Rule: UncheckedFile, Severity: rules.Error, Span: e.anchor(), Settings: []string{rule.ID},
			Component: c.Name, Launches: []model.LaunchID{c.ID}, Subject: c,
			Message: "This " + string(c.Name) + " was not fully checked: " + withFullStop(err.Error()),
		}}
	}
	var findings []Finding
	var sure map[string]bool
	earlier := map[ID]int{}
	for _, result := range results {
		finding, ok := e.place(rule, result)
		if !ok {
			continue
		}
		if finding.Level() == rules.Error && !c.Closed() {
			if sure == nil {
				sure = e.sureErrors(rule)
			}
			if !sure[blamedBy(result)] {
				finding.AddDoubt(model.Doubt{Kind: model.NeedsDefaults, Detail: c.Why})
			}
		}
		id := finding.ID()
		finding.ordinal = earlier[id]
		earlier[id]++
		findings = append(findings, finding)
	}
	return findings
}

// sureErrors evaluates a rule without the defaults of an open component, in case it read one that it does not
// blame. The errors are keyed by what they blame, since their messages may quote a default.
func (e evaluation) sureErrors(rule *rules.Rule) map[string]bool {
	// If the rule fails without the defaults, none of its errors is confirmed.
	results, _ := rule.Evaluate(e.ctx, e.certain())
	sure := make(map[string]bool, len(results))
	for _, result := range results {
		if result.Level == rules.Error {
			sure[blamedBy(result)] = true
		}
	}
	return sure
}

func blamedBy(result rules.Result) string {
	paths := make([]string, len(result.Blame))
	for i, blamed := range result.Blame {
		paths[i] = strings.Join(blamed.Path, ".")
	}
	return strings.Join(paths, " ")
}

// place turns a rule's result into a finding, unless it rests on something unknown.
func (e evaluation) place(rule *rules.Rule, result rules.Result) (Finding, bool) {
	c := e.component
	finding := Finding{
		Rule: rule.ID, Severity: result.Level, Minors: []catalog.Minor{c.Minor}, Fix: result.Fix,
		Component: c.Name, Launches: []model.LaunchID{c.ID}, Subject: c, dating: dating(c, rule, result),
	}
	// Advice is of no use if none of its settings can be given.
	canSet := func(blamed rules.Setting) bool { return !c.LacksKey(blamed.Path) }
	if rule.BuiltIn && result.Level != rules.Error && len(result.Blame) > 0 && !slices.ContainsFunc(result.Blame, canSet) {
		return Finding{}, false
	}
	var near source.Span
	var spellings []string
	for _, blamed := range result.Blame {
		blame := c.Blame(blamed.Path)
		if blame.Certainty == setting.Uncertain {
			return Finding{}, false
		}
		if blame.Certainty == setting.Probable {
			finding.AddDoubt(model.Doubt{Kind: model.SetElsewhere, Detail: blame.Why})
		}
		finding.AddDoubt(c.PlatformDoubt(blamed.Path))
		finding.AddDoubt(c.ReleaseDoubt(blamed.Path))
		finding.AddDoubt(blame.Doubt)
		finding.Afar = finding.Afar || blame.Afar
		finding.addPlace(blame)
		near = near.Or(blame.Near)
		spellings = append(spellings, e.spellings(blamed, result.Message)...)
	}
	finding.Span = finding.Span.Or(near).Or(e.anchor())
	finding.Message = source.Display(strings.NewReplacer(spellings...).Replace(result.Message))
	if rule.BuiltIn {
		finding.Message = c.Respell(finding.Message)
	}
	finding.AddDoubt(c.Doubt())
	return finding, true
}

// spellings pairs the message's {NAME} for a blamed setting, or for one that encloses it, with the user's spelling.
func (e evaluation) spellings(blamed rules.Setting, message string) []string {
	var pairs []string
	for name, path := strings.TrimPrefix(blamed.Name, "written."), blamed.Path; len(path) > 1; path = path[:len(path)-1] {
		if strings.Contains(message, "{"+name+"}") {
			pairs = append(pairs, "{"+name+"}", e.component.Blame(path).Spelling)
		}
		name = strings.TrimSuffix(name, "."+path[len(path)-1])
	}
	return pairs
}

func (f *Finding) addPlace(blame effective.Blame) {
	f.Settings = append(f.Settings, blame.Spelling)
	notes := blame.Related
	if f.Span.IsZero() {
		f.Span, f.generated = blame.Span, blame.Setting != nil && blame.Setting.Generated
	} else {
		notes = append([]source.Note{{Span: blame.Span, Message: blame.Spelling + " is set here"}}, notes...)
	}
	for _, note := range notes {
		if !note.Span.IsZero() && note.Span != f.Span && !slices.ContainsFunc(f.Related, func(n source.Note) bool { return n.Span == note.Span }) {
			f.Related = append(f.Related, note)
		}
	}
}

func (e evaluation) anchor() source.Span {
	return e.component.Launch.Anchor.Or(WholeFile(e.component.Launch.From.Path))
}
