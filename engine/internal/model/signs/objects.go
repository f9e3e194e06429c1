package signs

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/syntax/skim"
)

// ShowsComponent reports whether a part of a chart, or another template of objects, has a component's document, key,
// command or image. It asks for more than [Filter.MayConfigure], as every chart that monitors a component names it.
func (f *Filter) ShowsComponent(content string) bool {
	if !f.Mentions(content) || strings.Contains(content, "\nkind: CustomResourceDefinition") {
		return false
	}
	// top is the last key at the margin, and last the last one at any depth.
	top, last := "", ""
	for line := range skim.ContentLines(content) {
		trimmed := strings.TrimLeft(line, " \t-")
		key, value, isKey := skim.KeyOf(trimmed)
		if isKey = isKey && !strings.Contains(key, " "); !isKey {
			key, value = last, trimmed
		} else if last = key; trimmed == line {
			top = key
		}
		if isKey && (f.isKey(key) || trimmed != line && f.isSection(top, key)) || f.Mentions(line) && f.showsOnLine(line, key, value) {
			return true
		}
	}
	return false
}

// showsOnLine takes a line with its key, or else the key that it stands under.
func (f *Filter) showsOnLine(line, key, value string) bool {
	switch lower := strings.ToLower(key); {
	case key == "kind" && strings.HasSuffix(value, "Configuration"):
		return slices.Contains(catalog.KindNames(), value)
	case strings.Contains(line, "apiVersion"):
		return f.hasGroup(line)
	case f.ShowsCommand(line), strings.Contains(line, "KUBELET_") && strings.Contains(line, "_ARGS="):
		return true
	case strings.Contains(lower, "image") || strings.HasPrefix(lower, "repo") || key == "name" && strings.Contains(value, "/"):
		return namesImage(value)
	}
	program := firstWord(strings.TrimLeft(value, `"'`))
	starts := key == "command" || key == "args" || strings.Contains(value, " --") || strings.HasSuffix(strings.TrimSpace(value), `\`)
	return starts && (naming.Program(program) != "" || naming.ProgramName(program) == "hyperkube")
}

// hasGroup reports whether a line has the API group of a front end's documents. Many others end as those of the components do.
func (f *Filter) hasGroup(line string) bool {
	return slices.ContainsFunc(Groups(), func(group string) bool {
		before, _, found := strings.Cut(line, group+"/")
		return found && !strings.HasSuffix(before, ".")
	}) || slices.ContainsFunc(f.all.Groups, func(group string) bool { return !strings.HasSuffix(group, ".k8s.io/") && strings.Contains(line, group) })
}

// namesImage reports whether a value, whose registry and tag may be expressions, has the image of a daemon of Kubernetes.
func namesImage(value string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(value, func(c rune) bool { return strings.ContainsRune(` "'{}`, c) }), func(word string) bool {
		component, version, _ := naming.Image(source.Plain(word))
		return IsKubernetes(component) || component.Descriptor().Role == catalog.Distribution || version.Len() > 0
	})
}
