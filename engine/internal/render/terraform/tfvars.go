package terraform

import (
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/render/hcl"
	"github.com/kubevet/kubevet/rules/suggest"
)

// ValueFiles returns those of some files outside a tree that are tfvars files.
func ValueFiles(outside []string) []string {
	return slices.DeleteFunc(slices.Clone(outside), func(name string) bool { return !isValuesFile(name) })
}

// isAutomatic reports whether Terraform loads a file of values without being asked.
func isAutomatic(name string) bool {
	base := strings.TrimSuffix(path.Base(name), ".json")
	return base == "terraform.tfvars" || strings.HasSuffix(base, ".auto.tfvars")
}

// assign gives each file of values to the modules that it is for: the one in its folder, else those that declare most of
// its names and that nothing calls. One that is for no module of the tree becomes a unit of its own.
func (l *layout) assign(values []string) {
	called := map[*unit]bool{}
	for _, u := range l.units {
		for _, callee := range u.calls {
			called[callee] = called[callee] || isModuleFile(u.files[0]) && !showsUse(u.dir, callee.dir)
		}
	}
	declaring := map[string][]*unit{}
	for _, u := range l.units {
		for name := range u.variables {
			if !called[u] {
				declaring[name] = append(declaring[name], u)
			}
		}
	}
	for _, name := range values {
		file, err := l.tree.Read(name)
		mentions := err == nil && l.mentions(file.Content)
		takers := l.takersOf(name, declaring)
		for _, u := range takers {
			l.tfvars[u], u.matters = append(l.tfvars[u], name), u.matters || mentions
		}
		if len(takers) == 0 && mentions && path.Base(path.Dir(name)) != "tests" {
			l.units = append(l.units, &unit{dir: path.Dir(name), files: []string{name}, matters: true})
		}
	}
}

func (l *layout) takersOf(name string, declaring map[string][]*unit) (takers []*unit) {
	if own := l.modules[path.Dir(name)]; own != nil {
		return []*unit{own}
	}
	body, _ := l.parsed.Get(l.tree, name, parserFor(name)) // a fault is reported with the module that takes the file
	var above *unit
	for dir := path.Dir(name); above == nil && dir != "."; above = l.modules[dir] {
		dir = path.Dir(dir)
	}
	if above != nil && path.Dir(name) == path.Join(above.dir, "tests") {
		// They are for the module's tests.
		return nil
	}
	if above != nil && (body == nil || slices.ContainsFunc(body.Attributes, func(a hcl.Attribute) bool { return above.variables[a.Name.String()] })) {
		return []*unit{above}
	}
	if body == nil {
		return nil
	}
	declared := map[*unit]int{}
	for _, attribute := range body.Attributes {
		for _, u := range declaring[attribute.Name.String()] {
			if declared[u]++; declared[u] == len(body.Attributes)/2+1 {
				takers = append(takers, u)
			}
		}
	}
	return takers
}

// showsUse reports whether a caller is only an example or a test of a module, which is then also evaluated by itself.
func showsUse(caller, callee string) bool {
	return callee == "." || strings.HasPrefix(caller, callee+"/") || slices.ContainsFunc(strings.Split(caller, "/"), func(folder string) bool {
		return (signs.IsExample(folder) || folder == "tests") && !slices.Contains(strings.Split(callee, "/"), folder)
	})
}

// valueSet is the tfvars files of one cluster.
type valueSet struct {
	// own is the file that tells it from the root module's other clusters, if any does. files are all of them, and later ones win.
	own    string
	files  []string
	given  map[string]hcl.Attribute
	faults []source.Error
}

// isBroken reports whether one of the files does not parse, so that no default is sure to hold.
func (s *valueSet) isBroken() bool { return len(s.faults) > 0 }

func (s *valueSet) isSample() bool { return s.own != "" && signs.IsExample(path.Base(s.own)) }

// isShared reports whether a file's name says that it is passed together with each of the others.
func isShared(name string) bool {
	stem, _, _ := strings.Cut(path.Base(name), ".")
	words := suggest.Words(stem)
	return len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool {
		return !slices.Contains([]string{"common", "global", "globals", "shared", "base", "default", "defaults", "secret", "secrets", "credentials", "vars"}, word)
	})
}

// valueSets returns the sets of values that a root module is used with.
func (l *layout) valueSets(root *module, files []string) (sets []*valueSet) {
	var automatic, shared, named []string
	for _, name := range files {
		switch {
		case isAutomatic(name) && path.Dir(name) == root.dir && !strings.Contains(path.Base(name), ".auto."):
			automatic = slices.Insert(automatic, 0, name)
		case isAutomatic(name) && path.Dir(name) == root.dir:
			automatic = append(automatic, name)
		case isShared(name):
			shared = append(shared, name)
		default:
			named = append(named, name)
		}
	}
	for _, name := range named {
		if set := l.newValueSet(slices.Concat(automatic, sharedWith(name, shared), []string{name})); set.isBroken() || set.setsAnyIn(name, root) {
			set.own, sets = name, append(sets, set)
		}
	}
	alone := l.newValueSet(slices.Concat(automatic, sharedWith(root.files[0], shared)))
	if len(sets) == 0 || len(automatic) > 0 && (alone.isComplete(root, sets) || !slices.ContainsFunc(sets, func(set *valueSet) bool { return !set.isSample() })) {
		sets = slices.Insert(sets, 0, alone)
	}
	return sets
}

// sharedWith returns the shared files that lie in a file's folder or above it, the outer ones first.
func sharedWith(name string, shared []string) []string {
	near := slices.DeleteFunc(slices.Clone(shared), func(other string) bool {
		return path.Dir(other) != "." && !strings.HasPrefix(name, path.Dir(other)+"/")
	})
	slices.SortStableFunc(near, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	return near
}

func (l *layout) newValueSet(files []string) *valueSet {
	set := &valueSet{files: files, given: map[string]hcl.Attribute{}}
	for _, name := range files {
		body, fault := l.parsed.Get(l.tree, name, parserFor(name))
		if fault != nil {
			set.faults = append(set.faults, *fault)
			continue
		}
		for _, attribute := range body.Attributes {
			set.given[attribute.Name.String()] = attribute
		}
	}
	return set
}

// setsAnyIn reports whether one of the files gives a module any of its variables. The settings of a backend do not.
func (s *valueSet) setsAnyIn(file string, root *module) bool {
	for name, attribute := range s.given {
		if root.variables[name] != nil && attribute.Value.Span().File.Path == file {
			return true
		}
	}
	return false
}

// isComplete reports whether a set has each variable that lacks a default and that one of some others gives.
func (s *valueSet) isComplete(root *module, others []*valueSet) bool {
	for _, other := range others {
		for name := range other.given {
			if _, given := s.given[name]; !given && root.variables[name] != nil && root.variables[name].Get("default") == nil {
				return false
			}
		}
	}
	return true
}
