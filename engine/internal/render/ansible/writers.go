package ansible

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/model/step"
	"github.com/kubevet/kubevet/engine/internal/render/jinja"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// pickWriters keeps the tasks that may write or edit a component's file, and makes the files that they install the project's.
func (p *project) pickWriters() {
	var edits []*task
	written := map[string]bool{}
	p.writers = slices.DeleteFunc(p.writers, func(t *task) bool {
		if t.module != "template" && t.module != "copy" {
			edits = append(edits, t)
			return true
		}
		return !p.installs(t)
	})
	for _, t := range p.writers {
		for _, dest := range p.pathsFor(t.args.Get("dest").String()) {
			written[path.Base(dest)] = true
		}
		if found, ok := p.sourceOf(t); ok && !p.Owns(found) {
			p.files[found] = file{path: found, part: copiedFile, owner: t.file.owner}
		}
	}
	p.writers = append(p.writers, slices.DeleteFunc(edits, func(t *task) bool { return !p.edits(t, written) })...)
}

// sourceOf returns the file that a template or copy task names outright.
func (p *project) sourceOf(t *task) (string, bool) {
	return p.searchAt(p.calls[t][0]).find(strings.Join(patterns(t.args.Get("src").String()), ""), sourceFolder(t))
}

func sourceFolder(t *task) string {
	if t.module == "template" {
		return "templates"
	}
	return "files"
}

// installs reports whether a template or copy task may write a file of a component.
func (p *project) installs(t *task) bool {
	src := t.args.Get("src").String()
	dest := t.args.Get("dest").String()
	forComponent := p.namesComponent(dest) || slices.ContainsFunc(p.pathsFor(dest), p.namesComponent)
	if found, ok := p.sourceOf(t); ok {
		return p.configures(found) || (t.module == "template" || p.tree.Signs().IsCode(found)) && forComponent
	}
	switch content := t.args.Get("content"); {
	case t.module == "template":
		return jinja.HasTags(src) && (slices.ContainsFunc(p.templates, t.couldUse) || forComponent)
	case content != nil:
		return forComponent || p.mentionsKubernetes(t.node.Raw.String()) && p.mayHoldSettings(content) ||
			slices.ContainsFunc(p.valuesIn(content.String()), p.tree.Signs().MayConfigure)
	}
	return jinja.HasTags(src) && t.args.Get("remote_src") == nil && p.mentionsKubernetes(t.node.Raw.String())
}

// edits reports whether a task may change a component's file, or start one. written has the base names of the files that tasks install.
func (p *project) edits(t *task, written map[string]bool) bool {
	concerns := func(name string) bool {
		return p.namesComponent(name) || p.tree.Signs().Mentions(name) || written[path.Base(name)] && !isBlank(name)
	}
	if t.module == documentModule {
		return p.tree.Signs().MayConfigure(rawText(t.args))
	}
	if !runsCommand(t.module) {
		target := cmp.Or(t.args.Get("path"), t.args.Get("dest"), t.args.Get("name"), t.args.Get("destfile")).String()
		return slices.ContainsFunc(p.pathsFor(target), concerns) || p.tree.Signs().Mentions(t.node.Raw.String()) && jinja.HasTags(target) || strings.Contains(t.node.Raw.String(), "KUBELET_")
	}
	command := t.args.Get("cmd")
	if p.tree.Signs().ShowsCommand(rawText(command) + rawText(t.node.Get("environment"))) {
		return true
	}
	script := strings.Join(patterns(command.String()), "\n")
	return signs.ContainsAny(script, []string{">", "sed ", "yq ", "tee ", "mv ", "cp "}) && slices.ContainsFunc(step.InScript(source.Plain(script)), func(s step.Step) bool {
		added := s.Added().String()
		writesUnknown := s.Overwrites && isBlank(strings.TrimSpace(added))
		copiesWritten := s.From.Len() > 0 && written[path.Base(s.From.String())]
		return copiesWritten || slices.ContainsFunc(p.pathsFor(asTags(s.Path.String())), concerns) && !writesUnknown || p.tree.Signs().MayConfigure(added)
	})
}

// pathsFor returns the paths that a text with tags may give. If its base name is a variable, those of its values are among them.
func (p *project) pathsFor(written string) []string {
	paths := patterns(written)
	for _, pattern := range slices.Clone(paths) {
		if base := path.Base(pattern); isBlank(base) {
			for _, value := range p.valuesIn(asTags(base)) {
				paths = append(paths, patterns(value)...)
			}
		}
	}
	return paths
}

// asTags writes the holes of a pattern as tags again, as far as they have names.
func asTags(pattern string) string {
	return strings.NewReplacer("${", "{{", "}", "}}").Replace(source.Display(pattern))
}

// valuesIn returns the strings that the project gives the variables in a text with tags.
func (p *project) valuesIn(text string) (values []string) {
	if !jinja.HasTags(text) {
		return nil
	}
	for name := range identifiers(text) {
		for _, d := range p.definitions[name] {
			if d.node.Is(yaml.String) {
				values = append(values, d.node.String())
			}
		}
	}
	return values
}

// couldUse reports whether a template task's source could be the file.
func (t *task) couldUse(f file) bool {
	src := t.args.Get("src").String()
	if t.module != "template" || src == "" || t.file.owner != f.owner && t.file.part != playbook && t.file.owner != path.Dir(t.file.path) {
		return false
	}
	return slices.ContainsFunc(patterns(src), func(pattern string) bool { return source.CouldEqual(path.Base(pattern), path.Base(f.path)) })
}

// mayHoldSettings reports whether a content argument may configure a component, itself or through a variable.
func (p *project) mayHoldSettings(content *yaml.Node) bool {
	written := content.Raw.String()
	return p.tree.Signs().MayConfigure(written) || jinja.HasTags(written) && !strings.Contains(written, "b64decode")
}

func (p *project) mentionsKubernetes(s string) bool {
	return p.tree.Signs().Mentions(s) || strings.Contains(s, "kube") || strings.Contains(s, "k8s")
}

// namesComponent reports whether the path of an installed file says that it is for a component, though its content may not.
func (p *project) namesComponent(dest string) bool {
	return p.tree.Signs().NamesComponent(dest) || strings.Contains(dest, "/kubelet/") || strings.Contains(dest, "/kubelet.")
}
