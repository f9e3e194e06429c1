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
	"github.com/kubevet/kubevet/engine/internal/model/step"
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
	m := r.NewMachine(file)
	if file.Embedded && file.Machine != "" && !strings.HasPrefix(file.Machine, model.ConfigMapMachine("")) {
		m.Name = file.Machine
	}
	defer forgetPlaceholders(r)()
	runFile(m, file)
	m.Finish()
	r.Keep(file)
	return true
}

func runFile(m *frontend.Machine, file *model.File) {
	m.MakeHoles(file)
	if hasOwnControlFlow(file.Text) {
		file.Caveat = max(file.Caveat, model.Conditional)
	}
	m.Under(file.Caveat, func() { follow(m, file.Text, "", runsInBash(file)) })
}

// Run reads a script that lies at a path of a machine, and that runs after the machine's steps so far. A program in another language is passed over.
func Run(m *frontend.Machine, install string, written source.Text) {
	file := m.File(install)
	file.Format, file.Text = model.Script, m.Placeholders.Restore(written)
	if interpreter, _, _ := strings.Cut(file.Text.String(), "\n"); strings.HasPrefix(interpreter, "#!") && !strings.Contains(interpreter, "sh") || !matters(m, file.Text) {
		return
	}
	defer forgetPlaceholders(m.Reader)()
	m.Deeper(file.Text.Span(), func() { runFile(m, file) })
	if m.Mentions(file.Text.String()) {
		m.Found = true
		m.Keep(file)
	}
}

// matters reports whether a script may bear on a component, and counts it as embedded if so.
func matters(m *frontend.Machine, text source.Text) bool {
	return (m.Mentions(text.String()) || m.HasWrites() && writesFiles(text.String())) && m.Spend(frontend.Embedded, text.Len(), text.Span())
}

// forgetPlaceholders sets aside those of the document around a script, until the result is called. The hole for a
// variable that the shell expands equals the one that the document had there, and must not be turned back into $NAME.
func forgetPlaceholders(r *frontend.Reader) (recall func()) {
	outer := r.Placeholders
	r.Placeholders = placeholder.Replacer{}
	return func() { r.Placeholders = outer }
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

// ReadCommands reads a list of shell commands, which run as one script at a path. An item that is a list holds the words of one.
func ReadCommands(m *frontend.Machine, install string, list *yaml.Node) {
	var script source.Builder
	for _, item := range list.Elements() {
		script.Write(item.Text())
		for _, word := range item.Elements() {
			for i, part := range word.Text().Split("'") {
				script.WritePlain(strings.Repeat(`\'`, min(i, 1)) + "'")
				script.Write(part)
				script.WritePlain("'")
			}
			script.WritePlain(" ")
		}
		script.WritePlain("\n")
	}
	readInline(m, script.Text(), "")
	if text := m.Placeholders.Restore(script.Text()); passesFlags(strings.ReplaceAll(text.String(), "'", "")) {
		// The commands that start a component are taken from the scripts that are kept.
		file := m.File(install)
		file.Format, file.Text, m.Found = model.Script, new(placeholder.Replacer).Replace(text, placeholder.Shell), true
		m.Keep(file)
	}
}

// ReadApart reads a script that is a string of a document, and that may not run when the document's others do.
func ReadApart(m *frontend.Machine, text source.Text) {
	readInline(m, text, shell.Sometimes.Within("", m.NextScript()))
}

// readInline reads a script that is a string of a document or of another script.
func readInline(m *frontend.Machine, text source.Text, scope shell.Scope) {
	text = m.Placeholders.Restore(text)
	defer forgetPlaceholders(m.Reader)()
	if matters(m, text) {
		m.Deeper(text.Span(), func() { follow(m, m.Placeholders.Replace(text, placeholder.Shell), scope, false) })
	}
}

// follow takes the steps of a script that runs in a scope. Runnable says that a shell surely gets the text as it is.
func follow(m *frontend.Machine, text source.Text, scope shell.Scope, runnable bool) {
	launches := signs.ShowsLaunch(text.String()) || passesFlags(text.String())
	if !writesFiles(text.String()) && !launches && !m.ShowsCommand(text.String()) {
		return
	}
	script, number := shell.Read(text, nil), m.NextScript()
	for _, pipeline := range script.Pipelines {
		m.Under(frontend.CaveatIf(pipeline.Conditional), func() { followPipeline(m, pipeline.Commands, pipeline.Scope.Within(scope, number)) })
	}
	m.OfferScript(text.String(), script)
	if script.Err == nil {
		return
	}
	if m.Settle(); m.Found || launches || m.ShowsConfiguration(text.String()) {
		m.Unread(command.ScriptError(script.Err, text, runnable))
	}
}

func followPipeline(m *frontend.Machine, commands []shell.Command, scope shell.Scope) {
	input := commands[0].Input
	steps := step.InPipeline(commands, &m.Placeholders)
	for _, s := range steps {
		m.Apply(s, scope)
	}
	if step.Writes(steps, input) {
		return
	}
	toShell := false
	for _, c := range commands {
		m.Run(c.Words, scope)
		if !slices.ContainsFunc(c.Words, runsScript) {
			continue
		}
		if toShell = true; slices.ContainsFunc(c.Words, isSSH) {
			scope = shell.Sometimes.Within(scope, m.NextScript())
		}
		if last := c.Words[len(c.Words)-1]; writesFiles(last.String()) || m.ShowsCommand(last.String()) && endsInScript(c.Words) {
			readInline(m, last, scope)
		}
	}
	switch body := input.String(); {
	case body == "":
	case toShell && (m.ShowsCommand(body) || step.MayEdit(body) && !signs.ShowsLaunch(body)),
		strings.Contains(body, "<<") && frontend.FormatOfLine(skim.FirstLine(body)) != model.Documents:
		readInline(m, input, scope)
	default:
		// A program reads the text, as in kubeadm init --config /dev/stdin.
		m.Write("", input, scope)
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
	return strings.ContainsAny(script, "<>") || strings.Contains(script, "tee ") || step.MayEdit(script)
}

// runsScript reports whether a word is a program whose last argument is a script.
func runsScript(word source.Text) bool {
	return slices.Contains([]string{"sh", "bash", "su", "ssh"}, path.Base(word.String()))
}

// endsInScript reports whether the last word of such a program is a script, and not an option or an argument of one.
func endsInScript(words []source.Text) bool {
	if len(words) < 2 || strings.HasPrefix(words[len(words)-1].String(), "-") {
		return false
	}
	option := words[len(words)-2].String()
	return slices.ContainsFunc(words, isSSH) || strings.HasPrefix(option, "-") && strings.Contains(option, "c")
}

func isSSH(word source.Text) bool { return path.Base(word.String()) == "ssh" }
