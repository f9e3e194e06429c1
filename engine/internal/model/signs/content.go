package signs

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/syntax/skim"
)

// ShowsConfiguration reports whether a text holds a component's document or one of the keys, at any depth.
func (f *Filter) ShowsConfiguration(content string) bool {
	for line := range skim.ContentLines(content) {
		key, value, _ := skim.KeyOf(line)
		if key == "apiVersion" && KindsOf(GroupOf(value)) != nil || f.isKey(key) {
			return true
		}
	}
	return false
}

func (f *Filter) isKey(key string) bool {
	return slices.Contains(f.all.Keys, strings.TrimSuffix(key, "+"))
}

// MayNest guesses whether another program's document, of some kind, is worth searching.
func (f *Filter) MayNest(kind, content string) bool {
	return kind != "CustomResourceDefinition" && f.MayMention(content) &&
		(ContainsAny(content, f.all.Encoded) || f.ShowsConfiguration(content) || ShowsLaunch(content) || ContainsAny(content, f.all.Nested) || ContainsAny(content, f.all.Variables) || f.ShowsCommand(content))
}

// ShowsEncodedFile reports whether a document gives a component's path, and has content that is encoded.
func (f *Filter) ShowsEncodedFile(content string) bool {
	for line := range skim.ContentLines(content) {
		if key, value, _ := skim.KeyOf(strings.TrimLeft(line, "- \t")); key == "path" && f.Mentions(value) {
			return ContainsAny(content, f.all.Encoded)
		}
	}
	return false
}

// ShowsCommand reports whether a script holds one of the commands.
func (f *Filter) ShowsCommand(script string) bool { return ContainsAny(script, f.all.Commands) }

// ShowsLaunch guesses whether a text that cannot be parsed starts a component.
func ShowsLaunch(content string) bool { return ShownLaunch(content) != "" }

// ShownLaunch returns the component whose name a text has where a command
// stands, or whose image or variables it has.
func ShownLaunch(content string) catalog.Component {
	for line := range skim.ContentLines(content) {
		line = strings.TrimSpace(line)
		var component catalog.Component
		switch key, value, isKey := skim.KeyOf(strings.TrimPrefix(line, "- ")); {
		case strings.Contains(line, "KUBELET_") && strings.Contains(line, "_ARGS="):
			component = catalog.Kubelet
		case isKey && key == "image":
			component, _, _ = naming.Image(source.Plain(value))
		case isKey && (key == "command" || key == "args"):
			component = naming.Program(firstWord(value))
		case !isKey:
			component = naming.Program(firstWord(line))
		}
		if IsKubernetes(component) {
			return component
		}
	}
	return ""
}

func firstWord(line string) string {
	line = strings.TrimLeft(strings.TrimPrefix(line, "ExecStart="), `-["' `)
	for _, wrapper := range []string{"exec ", "sudo ", "nohup "} {
		line = strings.TrimPrefix(line, wrapper)
	}
	if end := strings.IndexAny(line, `]"', `); end >= 0 {
		return line[:end]
	}
	return line
}

// IsKubernetes reports one of the daemons of Kubernetes itself. Many charts run etcd for programs of their own.
func IsKubernetes(component catalog.Component) bool {
	return component.Descriptor().IsDaemon() && component.HasKubernetesVersion()
}
