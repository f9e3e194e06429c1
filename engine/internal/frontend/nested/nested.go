package extract

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// mayNest guesses whether another program's document is worth searching.
func mayNest(h header, content string) bool {
	return h.kind != "CustomResourceDefinition" && mentionsComponent(content) &&
		(showsConfiguration(content) || showsLaunch(content) || strings.Contains(content, kindGroup) || strings.Contains(content, "Configuration/"))
}

// nested searches the document of a program that has no extractor, such as a CI
// workflow or a custom resource, for objects, scripts and files that say what
// they are. It is not known when the program uses them.
func (r *reader) nested(root *yaml.Node) bool {
	s := search{reader: r, machine: r.newMachine(r.file)}
	r.under(model.Conditional, func() { s.node("", root) })
	return s.machine.finish() || s.objects
}

type search struct {
	*reader
	machine *machine
	objects bool
}

func (s *search) node(key string, node *yaml.Node) {
	install, content := cmp.Or(node.Get("path"), node.Get("dest")), cmp.Or(node.Get("content"), node.Get("contents"))
	switch {
	case node.Is(yaml.String):
		s.text(key, node.Value)
	case node.Is(yaml.Map) && s.known(node), isJSONPatch(node) && s.clusterAPIPatch(node):
		s.objects = true
	case install != nil && content.Is(yaml.String):
		s.machine.add(install.String(), content.Text())
	default:
		for _, entry := range node.Members() {
			s.node(entry.Key.String(), entry.Value)
		}
		for _, item := range node.Elements() {
			s.node(key, item)
		}
	}
}

// known reads an object that has an extractor, and reports whether it is about a component.
func (s *search) known(node *yaml.Node) bool {
	switch headerOf(node).shape() {
	case workload:
		// Whatever creates it may add to it.
		return (&pod{extractor: s.extractor, file: s.file, spec: node.Get(podSpecPath(node.Get("kind").String())...), patch: true}).containers()
	case configMap, kindCluster, clusterAPI:
		return s.object(node)
	default:
		return false
	}
}

func (s *search) text(key string, text source.Text) {
	content := text.String()
	if !strings.Contains(content, "\n") {
		return
	}
	first, _, _ := keyOf(firstLine(strings.TrimPrefix(content, "---")))
	switch {
	case strings.HasPrefix(content, "#!"), strings.HasPrefix(content, "#cloud-config"):
		s.machine.add(key, text)
	case slices.Contains([]string{"run", "script", "before_script", "shell", "cmd", "cmds", "command", "commands"}, key):
		s.machine.inlineScript(text)
	case (first == "apiVersion" || first == "kind") && skim(content).apiVersion != "", key == "patch":
		s.machine.add(key+".yaml", text)
	}
}
