package ansible

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// reference is the name by which one file loads others.
type reference struct {
	from file
	// name is as it is written, and may hold tags.
	name string
	kind referenceKind
	// tasks is the file that a role starts with, if it is not the main one.
	tasks string
}

type referenceKind uint8

const (
	// These are loaded before a play starts.
	toRole referenceKind = iota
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
		p.references = append(p.references, reference{from: from, name: names.String(), kind: kind})
	}
	for _, item := range names.Elements() {
		p.refer(from, item, kind)
	}
	for _, entry := range names.Members() {
		p.refer(from, entry.Value, kind)
	}
}

func (p *project) referToRole(t *task, name, tasks string) {
	p.references = append(p.references, reference{from: t.file, name: name, kind: toRole, tasks: tasks})
}

// referByTask notes the files that an include may load: the one that it names, or those that it picks from.
func (p *project) referByTask(t *task) {
	kind := map[string]referenceKind{"include_vars": toIncludedVars, "include_tasks": toIncludedTasks, "import_tasks": toImportedTasks}[t.module]
	if dir := t.args.Get("dir").String(); dir == "" {
		p.refer(t.file, &yaml.Node{Items: slices.Concat(namesOf(t), cmp.Or(t.node.Get("loop"), t.node.Get("with_items")).Elements()), Kind: yaml.List}, kind)
	} else if t.args.Get("files_matching") == nil && t.args.Get("ignore_files") == nil {
		p.references = append(p.references, reference{from: t.file, name: path.Join(dir, "{{ any }}.y{{ a }}ml"), kind: kind})
	}
}

// targets returns the files that a reference may load.
func (p *project) targets(ref reference) (found []string) {
	if ref.kind == toRole {
		if role := p.roleNamed(ref.name, ref.from.path); role != "" {
			return append(p.entryFiles(role), p.roleFiles(role, "tasks", ref.tasks)...)
		}
		return nil
	}
	for _, pattern := range patterns(ref.name) {
		if !isBlank(pattern) {
			found = append(found, p.searchFrom(ref.from.owner, ref.from.path).findAll(pattern, ref.folder())...)
		}
	}
	return found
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
