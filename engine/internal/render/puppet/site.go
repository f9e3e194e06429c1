// Package puppet evaluates Puppet manifests, with their ERB and EPP templates
// and their Hiera data, without a server or facts.
//
// Each module is a project, and each of its classes that writes a file is a
// job. Whatever such a class needs of others (a variable, or the parameters that
// it is declared with) is evaluated on demand, one statement at a time. The
// files of Hiera's levels and the node definitions are the groups of a [fleet.Fleet].
package puppet

import (
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/ruby"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// site is all the Puppet code and data of a tree. It is safe for concurrent use.
type site struct {
	tree    template.Tree
	given   map[string]*yaml.Node
	modules []*module
	// byName returns the modules that have each name.
	byName func() map[string][]*module
	hiera  []*hierarchy
	owned  map[string]bool

	mentions *mentions[*module]
	epps     template.Parsed[epp]
	erbs     template.Parsed[eval.Node]
	helpers  template.Parsed[eval.Node]
}

// Find returns a project for each module that has something to do with
// Kubernetes' components. Manifests and templates outside any module make one
// of their folder. So does Hiera data for modules that are not in the tree.
func Find(tree template.Tree, vars template.Vars) []template.Project {
	tree = withoutEtcdClients{tree}
	s := &site{tree: tree, owned: map[string]bool{}}
	s.findModules()
	var projects []template.Project
	for _, m := range s.modules {
		if slices.ContainsFunc(m.manifests, tree.Relevant) || slices.ContainsFunc(m.templates, tree.Relevant) {
			m.claimFiles()
			projects = append(projects, m)
		}
	}
	if len(projects) > 0 || slices.ContainsFunc(tree.Paths(), func(name string) bool { return strings.Contains(name, "hiera") }) {
		s.given = vars.Nodes()
		s.byName = sync.OnceValue(s.nameModules)
		s.mentions = newMentions(s.modules, func(m *module) []*source.File { return m.sources() })
		s.findHierarchies()
	}
	for _, h := range s.hiera {
		if u := s.findUnclaimed(h); len(u.modules) > 0 {
			projects = append(projects, u)
		}
	}
	return projects
}

// withoutEtcdClients is a tree in which talking to etcd, as many services do, makes no file relevant.
type withoutEtcdClients struct{ template.Tree }

func (t withoutEtcdClients) Relevant(name string) bool {
	if !t.Tree.Relevant(name) {
		return false
	}
	file, err := t.Read(name)
	return err != nil || !strings.Contains(file.Content, "etcd") || t.Signs().Mentions(name) || signs.ContainsAny(file.Content, []string{"bin/etcd", "etcd.service"}) ||
		t.Signs().Mentions(strings.ReplaceAll(file.Content, "etcd", ""))
}

func isTemplate(name string) bool { return ruby.IsTemplate(name) || strings.HasSuffix(name, ".epp") }

func (s *site) findModules() {
	byDir := map[string]*module{}
	at := func(dir string) *module {
		if byDir[dir] == nil {
			byDir[dir] = newModule(s, dir)
		}
		return byDir[dir]
	}
	var names []string
	roots := map[string]bool{}
	for _, name := range s.tree.Paths() {
		if isManifest := strings.HasSuffix(name, ".pp"); isManifest || isTemplate(name) {
			s.owned[name], names = true, append(names, name)
			if dir, found := above(name, "manifests"); found && isManifest {
				roots[dir] = true
			}
		}
	}
	for _, name := range names {
		dir, found := above(name, "manifests", "templates", "types", "functions")
		if !found || !roots[dir] {
			dir = path.Dir(name)
		}
		switch outer, found := above(name, "examples", "tests", "spec", "plans"); {
		case found && roots[outer]:
			// These are no part of what the module installs.
		case isTemplate(name):
			at(dir).templates = append(at(dir).templates, name)
		default:
			at(dir).manifests = append(at(dir).manifests, name)
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(byDir)) {
		s.modules = append(s.modules, byDir[dir])
	}
}

// above returns the folder that holds the innermost folder of a path that has one of the names.
func above(name string, folders ...string) (string, bool) {
	for dir := path.Dir(name); dir != "." && dir != "/"; dir = path.Dir(dir) {
		if slices.Contains(folders, path.Base(dir)) {
			return path.Dir(dir), true
		}
	}
	return "", false
}

func (s *site) nameModules() map[string][]*module {
	byName := map[string][]*module{}
	for _, m := range s.modules {
		byName[m.name()] = append(byName[m.name()], m)
	}
	return byName
}

func (s *site) has(name string) bool { return template.Has(s.tree, name) }

// readable returns those of some files that can be read.
func (s *site) readable(names ...string) (files []*source.File) {
	for _, name := range names {
		if file, err := s.tree.Read(name); err == nil {
			files = append(files, file)
		}
	}
	return files
}
