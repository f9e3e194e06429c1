package ansible

import (
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/jinja"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// reference is the name by which one file loads others.
type reference struct {
	from file
	// name is as it is written, and may hold tags.
	name string
	kind referenceKind
}

type referenceKind uint8

const (
	// These are loaded before a play starts.
	toRole referenceKind = iota
	// toRoleFile has the path of a file in a role, as its name.
	toRoleFile
	toPlaybook
	toVarsFile
	toImportedTasks
	// These are loaded only if their task runs.
	toIncludedTasks
	toIncludedVars
)

// folder returns where Ansible looks for the name.
func (ref reference) folder() string {
	switch ref.kind {
	case toVarsFile, toIncludedVars:
		return "vars"
	case toImportedTasks, toIncludedTasks:
		return "tasks"
	default:
		return ""
	}
}

// refer notes each string in a node as a name that a file may load.
func (p *project) refer(from file, names *yaml.Node, kind referenceKind) {
	if names.Is(yaml.String) {
		name := names.String()
		for _, own := range []string{"role_path", "playbook_dir"} {
			name = strings.TrimPrefix(strings.TrimPrefix(name, "{{ "+own+" }}/"), "{{"+own+"}}/")
		}
		p.references = append(p.references, reference{from, name, kind})
	}
	for _, item := range names.Elements() {
		p.refer(from, item, kind)
	}
	for _, entry := range names.Members() {
		p.refer(from, entry.Value, kind)
	}
}

// referByTask notes the files that an include may load: the one that it names, or those that it picks from.
func (p *project) referByTask(t *task, written *yaml.Node, kind referenceKind) {
	args := arguments(written, t.node.Get("args"))
	if dir := args.Get("dir").String(); dir != "" && args.Get("files_matching") == nil && args.Get("ignore_files") == nil {
		p.references = append(p.references, reference{t.file, path.Join(dir, "{{ any }}.y{{ a }}ml"), kind})
		return
	}
	name := args.Get("file")
	if name == nil {
		name = written
	}
	if p.refer(t.file, name, kind); jinja.HasTags(name.String()) {
		for _, keyword := range []string{"with_first_found", "with_items", "loop", "vars"} {
			p.refer(t.file, t.node.Get(keyword), kind)
		}
	}
}

// targets returns the files that a reference may load.
func (p *project) targets(ref reference) (found []string) {
	if ref.kind == toRole {
		for _, role := range p.roles {
			if isRole(role, ref.name) {
				found = append(found, p.entryFiles(role)...)
			}
		}
		return found
	}
	if ref.kind == toRoleFile {
		return []string{ref.name}
	}
	if !jinja.HasTags(ref.name) {
		if name, ok := p.locate(ref.name, ref.from.path, ref.folder()); ok {
			found = append(found, name)
		}
		return found
	}
	for _, pattern := range patterns(ref.name) {
		if !strings.Contains(path.Base(pattern), ".") {
			// It could be any file at all.
			continue
		}
		home := path.Join(ref.from.owner, ref.folder())
		for _, name := range template.Below(p.tree, ref.from.owner) {
			if source.CouldEqual(path.Join(home, pattern), name) || !source.StartsWithHole(pattern) && source.CouldEqual(path.Join(ref.from.owner, pattern), name) {
				found = append(found, name)
			}
		}
	}
	return found
}

// entryFiles returns the files that Ansible loads for any use of a role.
func (p *project) entryFiles(role string) (files []string) {
	for _, folder := range []string{"tasks", "handlers", "meta", "defaults", "vars"} {
		files = append(files, p.filesNamed(path.Join(role, folder, "main"), ".yml", ".yaml", ".json", "")...)
	}
	return files
}

// filesNamed returns what Ansible loads for a name: the first file or folder that has it, with one of the suffixes.
func (p *project) filesNamed(name string, suffixes ...string) []string {
	for _, suffix := range suffixes {
		if template.Has(p.tree, name+suffix) {
			return []string{name + suffix}
		}
		if below := template.Below(p.tree, name+suffix); len(below) > 0 {
			return slices.DeleteFunc(slices.Clone(below), func(file string) bool {
				inner := strings.TrimPrefix(file, name+suffix)
				return !isData(file) || strings.HasSuffix(file, "~") || strings.Contains(inner, "/.") || strings.Contains(path.Dir(inner), ".")
			})
		}
	}
	return nil
}
