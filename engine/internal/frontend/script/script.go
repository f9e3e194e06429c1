// Package script is the front end for shell scripts, as files and as strings of other documents.
package script

import (
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/command"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/placeholder"
	"github.com/kubevet/kubevet/engine/internal/syntax/shell"
	"github.com/kubevet/kubevet/engine/internal/syntax/skim"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// FrontEnd hands the files that a script writes back to the reader, and shows its commands to the other front ends.
var FrontEnd = &frontend.FrontEnd{
	Takes:    func(file *model.File) bool { return file.Format == model.Script },
	ReadFile: readFile,
}

// readFile reads the files that a shell script writes. An embedded script runs on the machine that it lies on.
func readFile(r *frontend.Reader, file *model.File) bool {
	r.MakeHoles(file)
	m := r.NewMachine(file)
	if file.Embedded && file.Machine != "" && !strings.HasPrefix(file.Machine, model.ConfigMapMachine("")) {
		m.Name = file.Machine
	}
	if hasOwnControlFlow(file.Text) {
		file.Caveat = max(file.Caveat, model.Conditional)
	}
	m.Under(file.Caveat, func() { follow(m, file.Text, runsInBash(file)) })
	m.Finish()
	r.Keep(file)
	return true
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
	return strings.HasPrefix(skim.FirstLine(file.Text.String()), "set -") && !strings.HasPrefix(interpreter, "#!") ||
		strings.HasPrefix(interpreter, "#!") && slices.ContainsFunc(words, func(word string) bool {
			return slices.Contains([]string{"sh", "bash", "dash", "ash"}, path.Base(word))
		})
}

// ReadCommands reads a list of shell commands, which run as one script.
func ReadCommands(m *frontend.Machine, list *yaml.Node) {
	var script source.Builder
	for _, item := range list.Elements() {
		script.Write(item.Text())
		script.WritePlain("\n")
	}
	ReadInline(m, script.Text())
}

// ReadInline reads a script that is a string of a document or of another script.
func ReadInline(m *frontend.Machine, text source.Text) {
	text = m.Placeholders.Restore(text)
	if m.Mentions(text.String()) && m.Spend(frontend.Embedded, text.Len(), text.Span()) {
		m.Deeper(text.Span(), func() { follow(m, m.Placeholders.Replace(text, placeholder.Shell), false) })
	}
}

// follow reads the files that a script writes. Runnable says that a shell surely gets the text as it is.
func follow(m *frontend.Machine, text source.Text, runnable bool) {
	launches := signs.ShowsLaunch(text.String()) || passesFlags(text.String())
	if !writesFiles(text.String()) && !launches && !m.ShowsCommand(text.String()) {
		return
	}
	script := shell.Read(text, nil)
	for _, heredoc := range script.Heredocs {
		m.Under(frontend.CaveatIf(heredoc.Conditional), func() {
			if heredoc.Run && m.ShowsCommand(heredoc.Body.String()) || heredoc.Path.Len() == 0 && strings.Contains(heredoc.Body.String(), "<<") && frontend.FormatOfLine(skim.FirstLine(heredoc.Body.String())) != model.Documents {
				ReadInline(m, heredoc.Body)
			} else {
				m.Add(heredoc.Path.String(), heredoc.Body)
			}
		})
	}
	for _, call := range script.Calls {
		last := call.Words[len(call.Words)-1]
		hasCommand := m.ShowsCommand(last.String()) && !strings.HasPrefix(last.String(), "-")
		if (writesFiles(last.String()) || hasCommand) && slices.ContainsFunc(call.Words, runsScript) {
			m.Under(frontend.CaveatIf(call.Conditional), func() { ReadInline(m, last) })
		}
	}
	m.OfferScript(text.String(), script)
	if script.Err != nil && (m.Found || launches || m.ShowsConfiguration(text.String())) {
		m.Unread(command.ScriptError(script.Err, text, runnable))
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
