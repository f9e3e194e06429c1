package eval

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// Variants take one branch each, so they never show that two branches write the
// same setting. Two variants that each add a name to a file are therefore also
// tried together, once for each name.

// addition is a name that a variant brings to an output.
type addition struct{ output, name string }

// firstAdder is the first variant to make an addition.
type firstAdder struct {
	goal   goal
	at     source.Span
	paired bool
}

// pair queues a goal together with each earlier one that adds the same name from another place.
func (e *Exploration) pair(g goal, job int, outputs []template.Output) {
	for _, output := range outputs {
		before := e.baselineNames(job, output.ID)
		if before == nil {
			continue
		}
		for _, line := range newLines(output.Text, before) {
			key, at := addition{output.ID, settingName(line.String())}, line.Span()
			switch first := e.adders[key]; {
			case first == nil:
				e.adders[key] = &firstAdder{goal: g, at: at}
			case !first.paired && first.at != at && compatible(first.goal.bindings, g.bindings):
				first.paired = true
				both := proposal{bindings: slices.Concat(first.goal.bindings, g.bindings)}
				e.queue = append(e.queue, goal{job: job, proposal: both, always: true, joint: true})
			}
		}
	}
}

// baselineNames returns the names in an output of the baseline, or nil if there is no such output.
func (e *Exploration) baselineNames(job int, id string) map[string]bool {
	if _, done := e.names[id]; !done {
		e.names[id] = nil
		for _, output := range e.baseline[job].outputs {
			if output.ID == id {
				e.names[id] = map[string]bool{}
				for line := range strings.Lines(output.Text.String()) {
					e.names[id][settingName(line)] = true
				}
			}
		}
	}
	return e.names[id]
}

// newLines returns the lines that set a name which is not among the known ones.
func newLines(text source.Text, known map[string]bool) (lines []source.Text) {
	at := 0
	for line := range strings.Lines(text.String()) {
		if name := settingName(line); name != "" && !known[name] {
			lines = append(lines, text.Slice(at, at+len(line)).TrimSpace())
		}
		at += len(line)
	}
	return lines
}

// settingName returns the key or flag that a line starts with, or "".
func settingName(line string) string {
	line = strings.TrimPrefix(strings.TrimLeft(line, " \t-\"'"), "name: ")
	if end := strings.IndexAny(line, ":= \n"); end >= 0 {
		line = line[:end]
	}
	if strings.HasPrefix(line, "#") || source.HasHole(line) {
		return ""
	}
	return line
}

// compatible reports whether two sets of assumptions agree wherever they are about the same thing.
func compatible(a, b []binding) bool {
	return !slices.ContainsFunc(a, func(x binding) bool {
		return slices.ContainsFunc(b, func(y binding) bool {
			return x.key == y.key && (x.value.Kind != y.value.Kind || x.value.String() != y.value.String())
		})
	})
}
