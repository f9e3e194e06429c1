package pipeline

import (
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/parallel"
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/effective"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
	"github.com/kubevet/kubevet/rules"
)

// triggered lists the rules that can fire on a component.
func (r *run) triggered(c *effective.Component) []*rules.Rule {
	var triggered []*rules.Rule
	for _, rule := range r.Rules.For(string(c.Name), int(c.Minor)) {
		if (len(rule.Triggers) == 0 || slices.ContainsFunc(rule.Triggers, c.Triggers)) && r.enabled(rule, c.Launch.From.Path) {
			triggered = append(triggered, rule)
		}
	}
	return triggered
}

// evaluation is the judging of one component.
type evaluation struct {
	*run
	component *effective.Component
	input     *rules.Input
	certain   func() *rules.Input
}

func (r *run) evaluate(c *effective.Component, triggered []*rules.Rule) []found {
	if len(triggered) == 0 {
		return nil
	}
	e := evaluation{run: r, component: c, input: rules.NewInput(c.Input())}
	e.certain = sync.OnceValue(func() *rules.Input { return rules.NewInput(c.CertainInput()) })
	return slices.Concat(parallel.Map(triggered, e.apply)...)
}

func (e evaluation) apply(rule *rules.Rule) []found {
	results, err := rule.Evaluate(e.ctx, e.input)
	if err != nil {
		return []found{{Finding: Finding{
			Rule: UncheckedFile, Level: rules.Error, Span: e.anchor(), Component: e.component.Name, Settings: []string{rule.ID},
			Message: "This " + string(e.component.Name) + " was not fully checked: " + sentenceEnd(err.Error()),
		}}}
	}
	var findings []found
	var sure map[string]bool
	repeats := map[identity]int{}
	for _, result := range results {
		finding, ok := e.place(rule, result)
		if !ok {
			continue
		}
		if finding.Level == rules.Error && !e.component.Closed() {
			if sure == nil {
				sure = e.sureErrors(rule)
			}
			if !sure[blamedBy(result)] {
				finding.doubt(maySetElsewhere(e.component.Why))
			}
		}
		id := finding.identity()
		finding.repeat = repeats[id]
		repeats[id]++
		findings = append(findings, finding)
	}
	return findings
}

// sureErrors returns what a rule blames for errors without the defaults of an open
// component, in case it read one that it does not blame. Its words may differ without them.
func (e evaluation) sureErrors(rule *rules.Rule) map[string]bool {
	// A rule that fails here has just succeeded on more, and proves nothing.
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

func maySetElsewhere(why string) string { return "other files may change this, as " + why }

// place turns a rule's result into a finding, unless it rests on something unknown.
func (e evaluation) place(rule *rules.Rule, result rules.Result) (found, bool) {
	// Rego goes on with this word where a template string reads an unknown value.
	if strings.Contains(result.Message, "<undefined>") {
		return found{}, false
	}
	c := e.component
	finding := found{Finding: Finding{Rule: rule.ID, Level: result.Level, Component: c.Name, Minors: []catalog.Minor{c.Minor}}}
	var near source.Span
	var spellings, doubts []string
	for _, blamed := range result.Blame {
		blame := c.Blame(blamed.Path)
		switch {
		case blame.Certainty == setting.Uncertain:
			return found{}, false
		case blame.Certainty == setting.Probable:
			doubts = append(doubts, maySetElsewhere(blame.Why))
		case blame.Inferred && rule.BuiltIn:
			finding.inferred = true
		}
		if doubt := c.PlatformDoubt(blamed.Path); doubt != "" {
			doubts = append(doubts, doubt)
		}
		finding.addPlace(blame)
		finding.goneBy = max(finding.goneBy, blame.GoneBy())
		near = near.Or(blame.Near)
		spellings = append(spellings, e.spellings(blamed, result.Message)...)
	}
	finding.Span = finding.Span.Or(near).Or(e.anchor())
	finding.Message = source.Display(strings.NewReplacer(spellings...).Replace(result.Message))
	if doubt := c.Doubt(); doubt != "" {
		doubts = append(doubts, doubt)
	}
	if len(doubts) > 0 {
		finding.question(doubts[0])
	}
	if result.Fix != nil {
		finding.Fix, finding.Subject = result.Fix, c
	}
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

func (f *found) addPlace(blame effective.Blame) {
	f.Settings = append(f.Settings, blame.Spelling)
	notes := blame.Related
	if f.Span.IsZero() {
		f.Span, f.derived = blame.Span, blame.Setting != nil && blame.Setting.Generated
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
	return e.component.Launch.Anchor.Or(wholeFile(e.component.Launch.From.Path))
}
