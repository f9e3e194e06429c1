package report

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine"
)

// maxRelatedShown keeps a finding that many files share from filling the screen.
const maxRelatedShown = 5

func (p printer) findings(findings []engine.Finding) {
	for _, f := range findings {
		related := f.Related[:min(len(f.Related), maxRelatedShown)]
		gutter := len(strconv.Itoa(f.Location.Line))
		for _, r := range related {
			gutter = max(gutter, len(strconv.Itoa(r.Location.Line)))
		}
		p.headline(f)
		p.snippet(f.Location, gutter, "^", styleOf(f.Level))
		for _, r := range related {
			p.line("  %s: %s", p.paint(bold, p.place(r.Location)), r.Message)
			p.snippet(r.Location, gutter, "-", blue)
		}
		if more := len(f.Related) - len(related); more > 0 {
			p.line("  and %s", plural(more, "more place"))
		}
		if f.NotFixed != "" {
			p.line("  %s", p.notFixed(f))
		}
		p.line("")
	}
}

// headline has the form that editors and problem matchers know from compilers.
func (p printer) headline(f engine.Finding) {
	p.line("%s: %s: %s %s", p.paint(bold, p.place(f.Location)), p.paint(styleOf(f.Level), f.Level.String()), f.Message, p.paint(faint, "["+f.Rule+"]"))
}

func (p printer) snippet(l engine.Location, gutter int, mark string, s style) {
	if l.Snippet == (engine.Snippet{}) {
		return
	}
	untab := func(text string) string { return strings.ReplaceAll(text, "\t", "    ") }
	before, text, after := untab(l.Snippet.Before), untab(l.Snippet.Text), untab(l.Snippet.After)
	p.line("  %s %s%s%s", p.paint(faint, fmt.Sprintf("%*d |", gutter, l.Line)), before, text, after)
	underline := p.paint(s, strings.Repeat(mark, max(cells(text), 1)))
	p.line("  %s %*s%s", p.paint(faint, fmt.Sprintf("%*s |", gutter, "")), cells(before), "", underline)
}

func (p printer) notices(notices []string) {
	for _, notice := range notices {
		p.line("%s %s", p.paint(cyan, "notice:"), notice)
	}
}

func (p printer) summary(result *engine.Result) {
	p.notices(result.Notices)
	s := result.Summary
	found := counts(counted{s.Errors, plural(s.Errors, "error")}, counted{s.Warnings, plural(s.Warnings, "warning")}, counted{s.Notes, plural(s.Notes, "note")})
	if found == "" {
		found = "no findings"
	}
	line := fmt.Sprintf("Checked %s in %s: %s", plural(s.Components, "component"), plural(s.Files, "file"), found)
	if hidden := counts(counted{s.Suppressed, fmt.Sprint(s.Suppressed, " suppressed")}, counted{s.Baselined, fmt.Sprint(s.Baselined, " in the baseline")}); hidden != "" {
		line += " (" + hidden + ")"
	}
	if s.Unchecked > 0 {
		line += "; " + plural(s.Unchecked, "file") + " not checked"
	}
	p.line("%s", p.paint(bold, line+"."))
	p.fixable(result.Findings)
}

type counted struct {
	count  int
	phrase string
}

// counts joins the phrases whose count is not zero.
func counts(all ...counted) string {
	var phrases []string
	for _, c := range all {
		if c.count > 0 {
			phrases = append(phrases, c.phrase)
		}
	}
	return strings.Join(phrases, ", ")
}
