package ansible

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/model/signs"
)

// This file finds the extra vars that the tree itself passes to ansible-playbook.

var extraFile = regexp.MustCompile(`(?:-e|--extra-vars)[= \t]*["']?@([\w./-]+)`)

// mayRunAnsible reports whether a file is a script, a build file, a pipeline or the notes beside them.
func mayRunAnsible(name string) bool {
	return path.Ext(name) == ".sh" || strings.Contains(name, ".github/workflows/") ||
		slices.Contains([]string{"makefile", "taskfile", "justfile", "jenkinsfile", "readme", ".gitlab-ci"}, strings.ToLower(stem(name)))
}

// findPassed loads the files that a command line in the project, or in a folder above it, names after -e @.
func (p *project) findPassed() {
	for _, name := range p.tree.Paths() {
		home := strings.TrimSuffix(path.Dir(name), ".github/workflows")
		if !mayRunAnsible(name) || !contains(p.dir, name) && !contains(path.Clean(home), p.dir) || p.isSample(name) {
			continue
		}
		content, err := p.tree.Read(name)
		if err != nil || !strings.Contains(content.Content, "ansible-playbook") {
			continue
		}
		for _, match := range extraFile.FindAllStringSubmatch(content.Content, -1) {
			found, ok := search{tree: p.tree, dirs: []string{path.Dir(name), p.dir, "."}}.find(match[1], "")
			if ok && !p.loaded[found] && !p.isSample(found) && !signs.IsExample(found) && p.load(file{found, varsFile, p.dir}).part == varsFile && p.Owns(found) {
				p.loaded[found] = true
				for variable, d := range p.variablesIn(found) {
					p.passed[variable] = append(p.passed[variable], d)
				}
			}
		}
	}
}

// inPassed looks in those files. Some runs may do without them, so each applies in a variant, unless nothing else defines the variable.
func (v *view) inPassed(w *walk) bool {
	all := v.passed[w.name]
	return len(all) > 0 && v.choices.Get(choiceKey{name: w.name, extra: true}, func() *choice {
		return newChoice(all, len(all) == len(v.definitions[w.name]), true)
	}).pick(w)
}
