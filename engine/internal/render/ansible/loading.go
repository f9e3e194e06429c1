package ansible

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/render/jinja"
	"github.com/kubevet/kubevet/engine/internal/render/named"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// One file that Ansible refuses stops the whole playbook. So a broken file
// fails a check if a playbook or role that leads to a component loads it.

// brokenFile is a file that Ansible would refuse, or that kubevet cannot read.
type brokenFile struct {
	file
	// text is empty if the file cannot be read at all.
	text   string
	reason source.Error
}

// noteFailure keeps the reason, if any, why a file is not read. Its content may be nil.
func (p *project) noteFailure(f file, content *source.File, reason *source.Error) {
	if reason == nil || slices.ContainsFunc(p.broken, func(b brokenFile) bool { return b.path == f.path }) {
		return
	}
	broken := brokenFile{file: f, reason: *reason}
	broken.reason.Span = broken.reason.Span.Or(template.Whole(f.path))
	if content != nil {
		broken.text = content.Content
	}
	p.broken = append(p.broken, broken)
}

// guessReferences stands in for the parser on a broken file: any of its words may name a role or a file.
func (b brokenFile) guessReferences() (references []reference) {
	for word := range words(b.text) {
		if isYAML(word) {
			references = append(references, reference{from: b.file, name: word, kind: toImportedTasks}, reference{from: b.file, name: word, kind: toVarsFile})
		} else if b.part != taskFile || strings.Contains(b.text, "_role") {
			references = append(references, reference{from: b.file, name: word, kind: toRole})
		}
	}
	return references
}

// mayWrite reports whether a broken playbook or task file seems to install a component's file.
func (p *project) mayWrite(b brokenFile) bool {
	for line := range strings.Lines(b.text) {
		_, dest, _ := strings.Cut(line, "dest")
		if strings.Contains(dest, "/") && p.tree.Signs().NamesComponent(dest) || strings.Contains(line, "KUBELET_") {
			return true
		}
	}
	return slices.ContainsFunc(p.templates, func(t file) bool { return strings.Contains(b.text, path.Base(t.path)) })
}

// loadedFiles returns the files that lead to a component, and those that Ansible loads along with them.
func (p *project) loadedFiles() map[string]bool {
	references, suspects := slices.Clone(p.references), []file(nil)
	for _, b := range p.broken {
		if !b.holdsVariables() && b.part != inventoryFile && !p.isSample(b.path) {
			if references = append(references, b.guessReferences()...); p.mayWrite(b) {
				suspects = append(suspects, b.file)
			}
		}
	}
	targets, loaders := make([][]string, len(references)), map[string][]string{}
	for i, ref := range references {
		targets[i] = p.targets(ref)
		for _, target := range targets[i] {
			loaders[target] = append(loaders[target], ref.from.path)
		}
	}
	var writers []string
	owners := map[string]bool{}
	for _, t := range p.writers {
		writers, owners[t.file.owner] = append(writers, t.file.path), true
	}
	for _, f := range slices.Concat(p.templates, suspects) {
		// A task file that nothing loads is a leftover.
		if owners[f.owner] = true; f.part == playbook || f.part == taskFile && len(loaders[f.path]) > 0 {
			writers = append(writers, f.path)
		}
	}
	for owner := range owners {
		writers = append(writers, p.entryFiles(owner)...)
	}
	leading, loads := template.Reachable(writers, loaders), map[string][]string{}
	for i, ref := range references {
		if ref.kind < toIncludedTasks || leading[ref.from.path] || owners[ref.from.owner] {
			loads[ref.from.path] = append(loads[ref.from.path], targets[i]...)
		}
	}
	return template.Reachable(slices.Collect(maps.Keys(leading)), loads)
}

// isSample reports whether a file only serves a test, or is itself the template of an Ansible file.
func (p *project) isSample(name string) bool {
	_, _, generates := cutFolder(strings.TrimPrefix(name, p.dir+"/"), "templates", "files")
	return generates || isTest(strings.TrimPrefix(name, p.dir+"/")) || jinja.HasTags(name)
}

// hasComponent reports whether anything in the project configures a component.
func (p *project) hasComponent() bool {
	for name := range p.definitions {
		if component, _ := named.Flags(name); component != "" {
			return true
		}
	}
	return len(p.writers)+len(p.templates) > 0
}

// judgeBroken returns why each broken file is not checked. One that no component is known to need is a warning at most.
func (p *project) judgeBroken() (reasons []source.Error) {
	if len(p.broken) == 0 {
		return nil
	}
	loaded := p.loadedFiles()
	inUse := len(loaded) > 0 || p.hasComponent()
	for _, b := range p.broken {
		needed := loaded[b.path] || inUse && (b.part == inventoryFile && !signs.IsExample(strings.TrimPrefix(b.path, p.dir+"/")) || b.part == groupVars && p.reachesHosts(b.file))
		switch {
		case needed && !p.foreign && !p.isSample(b.path):
			reasons = append(reasons, b.reason)
		case p.tree.Relevant(b.path) && b.part != inventoryFile && b.part != playbook:
			reasons = append(reasons, template.Doubtful(b.reason))
		}
	}
	return reasons
}
