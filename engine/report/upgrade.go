package report

import (
	"fmt"
	"io"
	"slices"

	"github.com/kubevet/kubevet/engine"
	"github.com/kubevet/kubevet/rules"
)

// Markdown is the format of a plan for a pull request.
const Markdown Format = "markdown"

// Plan writes an upgrade plan in Text, JSON, SARIF or Markdown.
func Plan(w io.Writer, plan *engine.Plan, o Options) error {
	switch p := newPrinter(w, o); o.Format {
	case Text:
		p.plan(plan)
		return p.Flush()
	case Markdown:
		p.markdownPlan(plan)
		return p.Flush()
	case JSON:
		return writePlan(w, plan, o)
	case SARIF:
		return writeSARIF(w, flatten(plan), o)
	}
	return o.unsupported()
}

// stage is today, or one step.
type stage struct {
	title string
	// minor is empty for today.
	minor   string
	entries []engine.Entry
}

func stagesOf(plan *engine.Plan) []stage {
	stages := []stage{{title: "Already wrong on " + plan.From, entries: plan.Current}}
	from := plan.From
	for _, step := range plan.Steps {
		stages = append(stages, stage{from + " to " + step.KubeVersion, step.KubeVersion, step.Entries})
		from = step.KubeVersion
	}
	if len(plan.Current) == 0 {
		return stages[1:]
	}
	return stages
}

// section is the entries of a stage that are of one kind.
type section struct {
	title   string
	entries []engine.Entry
}

func (s stage) sections() []section {
	sections := []section{{title: "Stops a component"}, {title: "Deprecated, ignored or doubtful"}, {title: "Defaults that change"}}
	for _, entry := range s.entries {
		kind := 1
		if entry.Rule == engine.ChangedDefault {
			kind = 2
		} else if entry.Level == rules.Error {
			kind = 0
		}
		sections[kind].entries = append(sections[kind].entries, entry)
	}
	return slices.DeleteFunc(sections, func(s section) bool { return s.entries == nil })
}

// timing says when to make an entry's edit. It is empty for today's.
func (s stage) timing(entry engine.Entry) string {
	switch {
	case s.minor == "":
		return ""
	case entry.SafeNow:
		return "Safe to edit now."
	case entry.Fix == nil || entry.NotFixed != "":
		return fmt.Sprintf("Edit by hand, with the step to %s.", s.minor)
	default:
		return fmt.Sprintf("The edit must wait for the step to %s.", s.minor)
	}
}

const nothingChanges = "Nothing is known to change for these files."

func (p printer) plan(plan *engine.Plan) {
	for _, s := range stagesOf(plan) {
		p.line("%s", p.paint(bold, "== "+s.title+" =="))
		p.line("")
		if len(s.entries) == 0 {
			p.line(nothingChanges)
			p.line("")
		}
		for _, section := range s.sections() {
			p.line("%s", p.paint(bold, section.title+":"))
			p.line("")
			for _, entry := range section.entries {
				p.findings([]engine.Finding{s.finding(entry)})
			}
		}
	}
	p.notices(plan.Result.Notices)
	p.line("%s", p.paint(bold, planSummary(plan)))
}

// finding returns an entry's finding, with its timing in the message.
func (s stage) finding(entry engine.Entry) engine.Finding {
	if timing := s.timing(entry); timing != "" {
		entry.Message += " " + timing
	}
	return entry.Finding
}

func planSummary(plan *engine.Plan) string {
	var errors, warnings, defaults, now int
	for _, step := range plan.Steps {
		for _, entry := range step.Entries {
			switch {
			case entry.Rule == engine.ChangedDefault:
				defaults++
				continue
			case entry.Level == rules.Error:
				errors++
			default:
				warnings++
			}
			if entry.SafeNow {
				now++
			}
		}
	}
	s := plan.Result.Summary
	line := fmt.Sprintf("From %s to %s, for %s in %s: %s and %s", plan.From, plan.To, plural(s.Components, "component"), plural(s.Files, "file"),
		plural(errors, "new error"), plural(warnings, "new warning"))
	if now > 0 {
		line += fmt.Sprintf(" (%d safe to edit now)", now)
	}
	line += ", " + plural(defaults, "changed default")
	if len(plan.Current) > 0 {
		line += "; " + plural(len(plan.Current), "finding") + " today"
	}
	if s.Unchecked > 0 {
		line += "; " + plural(s.Unchecked, "file") + " not checked"
	}
	return line + "."
}

// flatten makes one result of a plan. Each message names its stage.
func flatten(plan *engine.Plan) *engine.Result {
	result := *plan.Result
	result.Findings = nil
	for _, s := range stagesOf(plan) {
		for _, entry := range s.entries {
			finding := s.finding(entry)
			finding.Message = s.title + ": " + finding.Message
			result.Findings = append(result.Findings, finding)
		}
	}
	return &result
}

func writePlan(w io.Writer, plan *engine.Plan, o Options) error {
	withPaths := func(entries []engine.Entry) []engine.Entry {
		entries = slices.Clone(entries)
		for i, entry := range entries {
			entries[i].Finding = o.withPaths([]engine.Finding{entry.Finding})[0]
		}
		return entries
	}
	shown := *plan
	shown.Current, shown.Steps = withPaths(plan.Current), slices.Clone(plan.Steps)
	for i, step := range shown.Steps {
		shown.Steps[i].Entries = withPaths(step.Entries)
	}
	return writeJSON(w, struct {
		versioned
		engine.Plan
		Notices []string       `json:"notices"`
		Summary engine.Summary `json:"summary"`
	}{currentSchema, shown, plan.Result.Notices, plan.Result.Summary})
}
