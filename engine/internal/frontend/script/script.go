package extract

import (
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/frontend/command"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/placeholder"
	"github.com/kubevet/kubevet/engine/internal/syntax/shell"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// script reads the files that a shell script writes. An embedded script runs on the machine that it lies on.
func (e *extractor) script(file *model.File) {
	m := e.newMachine(file)
	if file.Embedded && file.Machine != "" && !strings.HasPrefix(file.Machine, model.ConfigMapMachine("")) {
		m.name = file.Machine
	}
	if hasOwnControlFlow(file.Text) {
		file.Caveat = max(file.Caveat, model.Conditional)
	}
	m.under(file.Caveat, func() { m.heredocs(file.Text, runsInBash(file)) })
	m.finish()
}

// hasOwnControlFlow reports whether a script is a template, and does not only write templates.
func hasOwnControlFlow(script source.Text) bool {
	count, _ := placeholder.ControlFlow(script)
	if count == 0 {
		return false
	}
	for _, heredoc := range shell.Read(script, nil).Heredocs {
		if _, paired := placeholder.OutsideBlocks(heredoc.Body); paired {
			inside, _ := placeholder.ControlFlow(heredoc.Body)
			count -= inside
		}
	}
	return count > 0
}

// runsInBash reports whether a file says that bash or a plainer shell runs it. Any other may be notes, or for zsh.
func runsInBash(file *model.File) bool {
	interpreter, _, _ := strings.Cut(file.Text.String(), "\n")
	words := strings.Fields(interpreter)
	return strings.HasPrefix(firstLine(file.Text.String()), "set -") && !strings.HasPrefix(interpreter, "#!") ||
		strings.HasPrefix(interpreter, "#!") && slices.ContainsFunc(words, func(word string) bool {
			return slices.Contains([]string{"sh", "bash", "dash", "ash"}, path.Base(word))
		})
}

// commands reads a list of shell commands, which run as one script.
func (m *machine) commands(list *yaml.Node) {
	var script source.Builder
	for _, item := range list.Elements() {
		script.Write(item.Text())
		script.WritePlain("\n")
	}
	m.inlineScript(script.Text())
}

// inlineScript reads a script that is a string of a document or of another script.
func (m *machine) inlineScript(text source.Text) {
	text = m.placeholders.Restore(text)
	if mentionsComponent(text.String()) && m.spend(text.Len(), text.Span()) {
		m.deeper(text.Span(), func() { m.heredocs(m.placeholders.Replace(text, placeholder.Shell), false) })
	}
}

// heredocs reads the files that a script writes. Runnable says that a shell surely gets the text as it is.
func (m *machine) heredocs(text source.Text, runnable bool) {
	launches := showsLaunch(text.String()) || passesFlags(text.String())
	if !writesFiles(text.String()) && !launches {
		return
	}
	script := shell.Read(text, nil)
	for _, heredoc := range script.Heredocs {
		m.under(caveatIf(heredoc.Conditional), func() {
			if heredoc.Path.Len() == 0 && strings.Contains(heredoc.Body.String(), "<<") && formatOfLine(firstLine(heredoc.Body.String())) != model.Documents {
				m.inlineScript(heredoc.Body)
			} else {
				m.add(heredoc.Path.String(), heredoc.Body)
			}
		})
	}
	for _, call := range script.Calls {
		if last := call.Words[len(call.Words)-1]; writesFiles(last.String()) && slices.ContainsFunc(call.Words, runsScript) {
			m.under(caveatIf(call.Conditional), func() { m.inlineScript(last) })
		}
	}
	if script.Err != nil && (m.found || launches || showsConfiguration(text.String())) {
		m.unread(command.ScriptError(script.Err, text, runnable))
	}
}

// passesFlags reports whether a script that may not parse has a component's name before a flag.
func passesFlags(script string) bool {
	for line := range strings.Lines(script) {
		code, _, _ := strings.Cut(" "+line, " #")
		if !strings.Contains(code, "kube") && !strings.Contains(code, "etcd") {
			continue
		}
		words := strings.Fields(code)
		for i, word := range words[1:] {
			if (strings.HasPrefix(word, "--") || word == `\`) && naming.Program(strings.Trim(words[i], `"'`)) != "" {
				return true
			}
		}
	}
	return false
}

func writesFiles(script string) bool {
	return strings.ContainsAny(script, "<>") || strings.Contains(script, "tee ")
}

// runsScript reports whether a word is a program whose last argument is a script.
func runsScript(word source.Text) bool {
	return slices.Contains([]string{"sh", "bash", "su", "ssh"}, path.Base(word.String()))
}
