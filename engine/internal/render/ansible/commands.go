package ansible

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/syntax/shell"
	"github.com/kubevet/kubevet/engine/internal/syntax/skim"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// This file hands the front ends what they ask for by their signs: the tasks that run certain commands, and certain variables.

func runsCommand(module string) bool {
	return module == "shell" || module == "command" || module == "raw"
}

// commandOf returns the command line of such a task, in any of its spellings.
func commandOf(written, more *yaml.Node) *yaml.Node {
	return cmp.Or(written.Get("cmd"), written.Get("argv"), more.Get("cmd"), more.Get("argv"), written)
}

// writeScript emits a task's command as a script that begins by exporting the task's environment.
func (w writer) writeScript(r *eval.Run) {
	quoted := func(text source.Text) source.Text {
		return r.Concat(source.Plain("'"), r.Replace(text, "'", `'\''`, -1), source.Plain("' "))
	}
	var parts []source.Text
	for _, entry := range w.value(r, w.scope, w.task.node.Get("environment")).Map.Entries() {
		if entry.Value.Kind < eval.List && skim.IsIdentifier(entry.Key.String()) {
			parts = append(parts, source.Plain("export "), entry.Key.Text, source.Plain("="), quoted(entry.Value.Text), source.Plain("\n"))
		}
	}
	line := w.arg(r, "cmd")
	if w.task.module == "command" {
		// No shell reads this line, so < and | are ordinary characters.
		words := shell.Words(line.Text)
		if line.Kind == eval.List {
			words = nil
			for _, item := range line.Items() {
				words = append(words, r.Format(item))
			}
		}
		for _, word := range words {
			parts = append(parts, quoted(word))
		}
	} else {
		parts = append(parts, line.Text)
	}
	output := w.output("/run/ansible/task.sh", "")
	output.Text = r.Concat(append(parts, source.Plain("\n"))...)
	r.Emit(output)
}

// roleVariables returns a job for each place that defines variables which a front end knows by their name or their
// value, if no task of the tree uses them. It writes them out as one document, with their templates evaluated.
func (p *project) roleVariables(seen *progress) (jobs []eval.Job) {
	// A file may define a variable several times, as an inventory does for its groups.
	type place struct {
		path  string
		index int
	}
	var order []place
	names := map[place][]string{}
	definitions := map[place][]definition{}
	filter := p.tree.Signs()
	for _, name := range slices.Sorted(maps.Keys(p.definitions)) {
		count := map[string]int{}
		for _, d := range p.definitions[name] {
			if seen.variables[name] || !p.tree.Relevant(d.file.path) || !slices.Contains(filter.Variables(), name) && !filter.ShowsCommand(rawText(d.node)) {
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
		jobs = append(jobs, eval.Job{Span: definitions[at][0].node.Span(), Language: p.language, Do: func(r *eval.Run) {
			var parts []source.Text
			for i, d := range definitions[at] {
				h := p.newHost(d.file.owner)
				parts = append(parts, source.Mapped(names[at][i], d.key.Span()), source.Plain(": "), r.Dump(h.value(r, h.scope, d.node), eval.Style{}), source.Plain("\n"))
			}
			r.Emit(template.Output{ID: fmt.Sprint(at), Template: at.path, Name: "variables.yaml", Text: r.Concat(parts...)})
		}})
	}
	return jobs
}

func rawText(node *yaml.Node) string {
	if node == nil {
		return ""
	}
	return node.Raw.String()
}
