package report

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine"
)

func (p printer) markdownPlan(plan *engine.Plan) {
	p.line("## Upgrade from Kubernetes %s to %s\n", plan.From, plan.To)
	p.line("%s", planSummary(plan))
	for _, notice := range plan.Result.Notices {
		p.line("\n> %s", markdownText(notice))
	}
	for _, s := range stagesOf(plan) {
		p.line("\n### %s", s.title)
		if len(s.entries) == 0 {
			p.line("\n%s", nothingChanges)
		}
		for _, section := range s.sections() {
			p.line("\n#### %s\n", section.title)
			for _, entry := range section.entries {
				p.markdownEntry(s, entry)
			}
		}
	}
}

func (p printer) markdownEntry(s stage, entry engine.Entry) {
	line := func(l engine.Location) string { return codeSpan(fmt.Sprintf("%s:%d", p.file(l.Path), l.Line)) }
	item := fmt.Sprintf("- [ ] %s: %s", line(entry.Location), markdownText(entry.Message))
	if timing := s.timing(entry); timing != "" {
		item += " **" + timing + "**"
	}
	p.line("%s (%s)", item, codeSpan(entry.Rule))
	related := entry.Related[:min(len(entry.Related), maxRelatedShown)]
	for _, r := range related {
		p.line("  - %s: %s", line(r.Location), markdownText(r.Message))
	}
	if more := len(entry.Related) - len(related); more > 0 {
		p.line("  - and %s", plural(more, "more place"))
	}
}

// prose is a word that Markdown and GitHub make nothing of: no link, mention, emoji or markup.
var prose = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:[A-Za-z]+(?:['-][A-Za-z]+)*|\d+(?:\.\d+)?|)$`)
})

// markdownText puts each word that is not prose into a code span, which also suits flags and paths.
func markdownText(text string) string {
	words := strings.Fields(text)
	for i, word := range words {
		if bare := strings.TrimRight(word, ".,:;?"); !prose().MatchString(bare) {
			words[i] = codeSpan(bare) + word[len(bare):]
		}
	}
	return strings.Join(words, " ")
}

func codeSpan(text string) string {
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + withoutLinks(text) + fence
}
