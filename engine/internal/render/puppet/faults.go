package puppet

import (
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/ruby"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// configures reports whether a manifest, a template or a file may configure a component, by its name or its text.
func (s *site) configures(name string) bool {
	return template.Configures(s.tree, name, ruby.InstalledName(name))
}

func (m *module) findComponent() bool {
	return slices.ContainsFunc(slices.Concat(m.templates, m.served, m.manifests), m.configures)
}

// judge lets a file's fault fail the check only if the module has a component.
func (m *module) judge(reason source.Error) source.Error {
	if !m.hasComponent() {
		return template.Doubtful(reason)
	}
	return reason
}

// brokenManifests returns why some of the module's manifests are not checked:
// those that are about a component, and those whose classes they use.
func (m *module) brokenManifests() (reasons []source.Error) {
	for _, fault := range m.code().faults {
		name := fault.Span.File.Path
		class := m.classOf(name)
		uses := func(file *source.File) bool {
			return m.tree.Relevant(file.Path) && (strings.Contains(file.Content, class) || m.configures(file.Path) && class == m.name())
		}
		if m.tree.Relevant(name) || m.hasComponent() && slices.ContainsFunc(m.sources(), uses) {
			reasons = append(reasons, m.judge(template.Unreadable("manifest", "Puppet", fault)))
		}
	}
	return reasons
}

// classOf returns the class that Puppet looks for in a manifest.
func (m *module) classOf(manifest string) string {
	inner := strings.TrimSuffix(strings.TrimPrefix(manifest, path.Join(m.dir, "manifests")+"/"), ".pp")
	if inner == "init" {
		return m.name()
	}
	return m.name() + "::" + strings.ReplaceAll(inner, "/", "::")
}

// brokenDeclarers returns why the manifests that may declare a class are not checked.
func (m *module) brokenDeclarers(class string) (reasons []source.Error) {
	for _, other := range m.mentions.of(class) {
		for _, fault := range other.code().faults {
			if other != m && m.hasComponent() && strings.Contains(fault.Span.File.Content, class) {
				reasons = append(reasons, template.Unreadable("manifest", "Puppet", fault))
			}
		}
	}
	return reasons
}

// brokenData returns why some of a hierarchy's files are not checked. Hiera reads all of a
// host's files for any key, so these are the common ones, and those with a key of the modules.
func (s *site) brokenData(h *hierarchy, modules ...string) (reasons []source.Error) {
	if h.fault != nil {
		reasons = append(reasons, template.Unreadable("hierarchy", "YAML", h.fault))
	}
	for _, file := range h.files {
		content, err := s.tree.Read(file.path)
		hasKey := func(module string) bool { return strings.Contains(content.Content, module+"::") }
		if err == nil && !file.common && !slices.ContainsFunc(modules, hasKey) {
			continue
		}
		if _, fault := h.data(s.tree, file); fault != nil {
			reasons = append(reasons, *fault)
		}
	}
	return reasons
}
