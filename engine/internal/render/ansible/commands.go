package ansible

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/step"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/syntax/shell"
	"github.com/kubevet/kubevet/engine/internal/syntax/skim"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

func runsCommand(module string) bool {
	return module == "shell" || module == "command" || module == "raw"
}

// commandOf returns the command line of such a task, in any of its spellings.
func commandOf(written, more *yaml.Node) *yaml.Node {
	if given := cmp.Or(written.Get("cmd"), written.Get("argv"), more.Get("cmd"), more.Get("argv")); given != nil || !written.Is(yaml.String) {
		return cmp.Or(given, written)
	}
	line := *written
	line.Value = freeForm(written.Value)
	return &line
}

// moduleOptions are those that a command in free form may have among its words. Source: the documentation of the modules.
var moduleOptions = []string{"chdir", "creates", "removes", "executable", "warn", "stdin", "stdin_add_newline", "strip_empty_ends"}

// freeForm takes out of a command what Ansible does: the module's options, and each backslash that stands alone, with the end of its line.
func freeForm(line source.Text) source.Text {
	var kept source.Builder
	rest := line
	for _, word := range splitWords(line) {
		at := strings.Index(rest.String(), word.String())
		kept.Write(rest.Slice(0, at))
		rest = rest.From(at + word.Len())
		name, _, assigns := strings.Cut(word.String(), "=")
		switch after := strings.TrimLeft(rest.String(), " "); {
		case assigns && slices.Contains(moduleOptions, name):
		case word.String() != `\`:
			kept.Write(word)
		case strings.HasPrefix(after, "\n"):
			// The line goes on, even if spaces end it.
			rest = rest.From(rest.Len() - len(after) + 1)
		}
	}
	kept.Write(rest)
	return kept.Text()
}

// writeScript emits a task's command as a script that begins by exporting the task's environment.
func (w writer) writeScript(r *eval.Run) {
	quoted := func(text source.Text) source.Text {
		return r.Concat(source.Plain("'"), r.Replace(text, "'", `'\''`, -1), source.Plain("' "))
	}
	var parts []source.Text
	for _, entry := range w.value(r, w.call.node.Get("environment")).Map.Entries() {
		if entry.Value.Kind < eval.List && skim.IsIdentifier(entry.Key.String()) {
			parts = append(parts, source.Plain("export "), entry.Key.Text, source.Plain("="), quoted(entry.Value.Text), source.Plain("\n"))
		}
	}
	line := w.arg(r, "cmd")
	if w.call.module == "command" {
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
	output := w.output(model.TaskScript, "")
	output.Text = r.Concat(append(parts, source.Plain("\n"))...)
	output.Steps, output.Turn.Unsure = step.InScript(output.Text), true
	r.Emit(output)
}

// printed returns the default configuration that the call's command prints, if it is such a command.
func (c *call) printed() (source.Text, bool) {
	line := c.args.Get("cmd").Text()
	if !runsCommand(c.module) || !strings.Contains(line.String(), " default") {
		return source.Text{}, false
	}
	return step.Printed(shell.Words(line))
}

func rawText(node *yaml.Node) string {
	if node == nil {
		return ""
	}
	return node.Raw.String()
}
