package ansible

import (
	"fmt"
	"maps"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/named"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// This file checks the variables that no template of the tree uses. Their role is elsewhere, as when a repository keeps only an inventory.

// unused returns the definitions of a variable that bear on the cluster, unless a template has read the variable.
func (c *cluster) unused(name string) []*definition {
	if c.progress.variables.has(name) {
		return nil
	}
	offered := setOf(c.offered[name])
	return slices.DeleteFunc(slices.Clone(c.definitions[name]), func(d *definition) bool {
		return !offered[d] && (d.file.part == groupVars || d.file.part == inventoryFile || d.file.part == defaultsFile && len(offered) > 0)
	})
}

// valueOf evaluates a definition among the variables of its own file.
func (h *host) valueOf(r *eval.Run, d *definition) eval.Value {
	v := h.newSession().view(h.contextOf(d.file.owner), nil)
	if d.file.part == groupVars {
		v.near = h.variablesIn(d.file.path)
	}
	return v.value(r, d.node)
}

// looseFlags returns a job for each variable that holds a component's flags by its name.
func (h *host) looseFlags() (jobs []eval.Job) {
	for _, name := range slices.Sorted(maps.Keys(h.definitions)) {
		component, holds := named.Flags(name)
		if component == "" {
			continue
		}
		for _, d := range h.unused(name) {
			jobs = append(jobs, eval.Job{Span: d.node.Span(), Language: h.language, Do: func(r *eval.Run) {
				if text := holds(r, h.valueOf(r, d)); text.Len() > 0 {
					id := fmt.Sprintf("%s:%d", d.file.path, d.key.Span().Start)
					r.Emit(template.Output{ID: id, Template: d.file.path, Name: template.ExtraFlags, Component: component, Text: text})
				}
			}})
		}
	}
	return jobs
}

// roleVariables returns a job for each place that defines variables which a front end knows by their name or their
// value. It writes them out as one document, with their templates evaluated.
func (h *host) roleVariables() (jobs []eval.Job) {
	// A file may define a variable several times, as an inventory does for its groups.
	type place struct {
		path  string
		index int
	}
	var order []place
	names := map[place][]string{}
	definitions := map[place][]*definition{}
	filter := h.tree.Signs()
	for _, name := range slices.Sorted(maps.Keys(h.definitions)) {
		count := map[string]int{}
		for _, d := range h.unused(name) {
			if !h.tree.Relevant(d.file.path) || !slices.Contains(filter.Variables(), name) && !filter.ShowsCommand(rawText(d.node)) {
				continue
			}
			at := place{d.file.path, count[d.file.path]}
			count[d.file.path]++
			if names[at] == nil {
				order = append(order, at)
			}
			names[at], definitions[at] = append(names[at], name), append(definitions[at], d)
		}
	}
	for _, at := range order {
		jobs = append(jobs, eval.Job{Span: definitions[at][0].node.Span(), Language: h.language, Do: func(r *eval.Run) {
			var parts []source.Text
			for i, d := range definitions[at] {
				parts = append(parts, source.Mapped(names[at][i], d.key.Span()), source.Plain(": "), r.Dump(h.valueOf(r, d), eval.Style{}), source.Plain("\n"))
			}
			r.Emit(template.Output{ID: fmt.Sprint(at), Template: at.path, Name: "variables.yaml", Text: r.Concat(parts...)})
		}})
	}
	return jobs
}
