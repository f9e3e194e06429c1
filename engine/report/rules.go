package report

import (
	"cmp"
	"io"
	"strings"

	"github.com/kubevet/kubevet/engine"
	"github.com/kubevet/kubevet/engine/internal/present/escape"
)

// Rules writes a list of rules.
func Rules(w io.Writer, all []engine.Rule, o Options) error {
	return o.textOrJSON(w, struct {
		versioned
		Rules []engine.Rule `json:"rules"`
	}{currentSchema, all}, func(p printer) {
		rows := make([][]string, len(all))
		for i, rule := range all {
			rows[i] = []string{rule.ID, state(rule), escape.Line(rule.Title)}
		}
		p.table("", rows, bold)
	})
}

// Explanation writes what a name stands for.
func Explanation(w io.Writer, e *engine.Explanation, o Options) error {
	return o.textOrJSON(w, struct {
		versioned
		*engine.Explanation
	}{currentSchema, e}, func(p printer) {
		if e.Rule != nil {
			p.rule(*e.Rule)
		}
		for i, history := range e.Histories {
			if i > 0 || e.Rule != nil {
				p.line("")
			}
			p.history(history)
		}
	})
}

func (o Options) textOrJSON(w io.Writer, document any, text func(printer)) error {
	switch o.Format {
	case JSON:
		return writeJSON(w, document)
	case Text:
		p := newPrinter(w, o)
		text(p)
		return p.Flush()
	}
	return o.unsupported()
}

func state(rule engine.Rule) string {
	switch {
	case rule.Enabled:
		return rule.Level.String()
	case rule.Profile != "":
		return "off (" + escape.Line(rule.Profile) + ")"
	}
	return "off"
}

func (p printer) rule(rule engine.Rule) {
	p.line("%s: %s\n", p.paint(bold, rule.ID), escape.Line(rule.Title))
	if rule.Description != rule.Title {
		for line := range strings.SplitSeq(strings.TrimSpace(rule.Description), "\n") {
			// At the start of a line, two colons would be a workflow command.
			if line = escape.Line(line); strings.HasPrefix(strings.TrimSpace(line), "::") {
				line = strings.Replace(line, ":", `\:`, 1)
			}
			p.line("%s", line)
		}
		p.line("")
	}
	var rows [][]string
	add := func(name, value string) {
		if value != "" {
			rows = append(rows, []string{name, escape.Line(value)})
		}
	}
	add("Level", rule.Level.String())
	if !rule.Enabled {
		add("Enabled", "no")
	}
	add("Profile", rule.Profile)
	add("Components", cmp.Or(strings.Join(rule.Components, ", "), "all"))
	add("Since", rule.Since)
	add("Until", rule.Until)
	add("Tags", strings.Join(rule.Tags, ", "))
	add("Severity", rule.SecuritySeverity)
	add("Source", rule.Source)
	p.table("", rows, faint)
}

func (p printer) history(h engine.History) {
	what := h.Kind
	if len(h.Owners) > 0 {
		what += " of " + strings.Join(h.Owners, ", ")
	}
	p.line("%s: %s", p.paint(bold, h.Name), what)
	rows := make([][]string, len(h.Eras))
	for i, era := range h.Eras {
		minors := era.From
		if era.To != era.From {
			minors += "-" + era.To
		}
		rows[i] = []string{minors, era.Facts}
	}
	p.table("  ", rows, faint)
}
