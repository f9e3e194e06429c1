// Package nested is the front end for the documents of other programs, which may hold ours.
package nested

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/cloudinit"
	"github.com/kubevet/kubevet/engine/internal/frontend/script"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/skim"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/engine/internal/syntax/yamlpatch"
)

// FrontEnd comes after those with shapes, as it is offered every document that has no shape.
var FrontEnd = &frontend.FrontEnd{ReadOther: read}

// read searches the document of a program that has no front end, such as a CI
// workflow or a custom resource, for objects, scripts and files that say what
// they are. It is not known when the program uses them.
func read(d *frontend.Documents, root *yaml.Node) bool {
	s := search{Documents: d, machine: d.NewMachine(d.File)}
	d.Under(model.Conditional, func() { s.node("", root) })
	return s.machine.Finish() || s.objects
}

type search struct {
	*frontend.Documents
	machine *frontend.Machine
	objects bool
}

func (s *search) node(key string, node *yaml.Node) {
	install, content := cmp.Or(node.Get("path"), node.Get("dest")), cmp.Or(node.Get("content"), node.Get("contents"))
	switch {
	case node.Is(yaml.String):
		s.text(key, node.Value)
	case node.Is(yaml.Unknown) && s.ShowsCommand(node.String()):
		// A plain scalar with a placeholder may be of any type, but a command is a string.
		s.text(key, node.Value)
	case node.Is(yaml.Map) && s.known(node), yamlpatch.IsOperations(node) && s.ReadInner(node):
		s.objects = true
	case install != nil && content.Is(yaml.String):
		s.machine.Add(install.String(), content.Text())
	default:
		s.objects = node.Is(yaml.Map) && s.ReadInner(node) || s.objects
		for _, entry := range node.Members() {
			s.node(entry.Key.String(), entry.Value)
		}
		for _, item := range node.Elements() {
			s.node(key, item)
		}
	}
}

func (s *search) text(key string, text source.Text) {
	content := text.String()
	// Ansible's modules may be written with their collection.
	key = strings.TrimPrefix(key, "ansible.builtin.")
	if cloudinit.IsEncoded(s.Placeholders.Restore(text).String()) {
		s.machine.Add(key, text)
		return
	}
	// A line that no shell reads may have a < of its own.
	isCommand := s.ShowsCommand(content) && (key != "command" && key != "cmd" || !strings.Contains(content, "<"))
	if !strings.Contains(content, "\n") && !isCommand {
		return
	}
	first, _, _ := skim.KeyOf(skim.FirstLine(strings.TrimPrefix(content, "---")))
	switch {
	case cloudinit.IsUserData(content):
		s.machine.Add(key, text)
	case slices.Contains([]string{"run", "script", "before_script", "shell", "cmd", "cmds", "command", "commands"}, key):
		script.ReadApart(s.machine, text)
	case (first == "apiVersion" || first == "kind") && frontend.Skim(content).APIVersion != "", key == "patch",
		first != "" && s.ShapeOf(frontend.Skim(content)).ReadNested != nil:
		s.machine.Add(key+".yaml", text)
	}
}

// known reads an object that a front end knows, and reports whether it is about a component.
func (s *search) known(node *yaml.Node) bool {
	read := s.ShapeOf(frontend.HeaderOf(node)).ReadNested
	return read != nil && read(s.Documents, node)
}
