package puppet

import (
	"regexp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// deciders returns some definitions, and those whose code may decide whether and with what they are declared.
func (m *module) deciders(definitions []*definition) []*definition {
	all := slices.Clone(definitions)
	seen := map[*definition]bool{}
	for queue := slices.Clone(definitions); len(queue) > 0; queue = queue[1:] {
		d := queue[0]
		if d.kind != classKind || seen[d] {
			continue
		}
		seen[d] = true
		for _, caller := range m.declarers(d) {
			if queue = append(queue, caller.definition); caller.configures(d.name) || caller.statement.alwaysDeclares() != eval.Yes {
				all = append(all, caller.definition)
			}
		}
	}
	return all
}

// keysOf returns the Hiera keys that bear on some definitions: their parameters, the keys that they
// look up, and the same of the classes that they inherit from, or whose variables they or their templates read.
func (m *module) keysOf(definitions []*definition) (keys []string) {
	seen := map[*definition]bool{nil: true}
	for queue := slices.Clone(definitions); len(queue) > 0; queue = queue[1:] {
		d := queue[0]
		if seen[d] || d.at.IsZero() {
			continue
		}
		seen[d] = true
		home := m.home(d.name)
		keys = append(keys, home.code().keys[d.path()]...)
		for _, p := range d.parameters {
			keys = append(keys, d.qualify(p.name.String()))
		}
		if d.parent != "" {
			queue = append(queue, m.class(d.parent))
		}
		if d.kind == nodeKind && home != m {
			continue
		}
		files := m.readable(d.path())
		for _, name := range home.code().templates[d.path()] {
			files = append(files, m.readable(home.locate("templates", name))...)
		}
		for _, file := range files {
			for name, rest := nextQualified(file.Content); name != ""; name, rest = nextQualified(rest) {
				if home.home(name) == home && home.own(classKind, name) == nil && home.own(defineKind, name) == nil {
					queue = append(queue, home.own(classKind, name[:strings.LastIndex(name, "::")]))
				}
			}
		}
	}
	return keys
}

var interpolatedKey = regexp.MustCompile(`%\{(?:lookup|alias|hiera)\(['"]+([\w:]+)`)

// interpolatedKeys returns the keys that the strings within a value look up.
func interpolatedKeys(value *yaml.Node) (keys []string) {
	seen := map[*yaml.Node]bool{}
	for queue := []*yaml.Node{value}; len(queue) > 0; queue = queue[1:] {
		node := queue[0]
		if seen[node] {
			continue
		}
		seen[node], queue = true, append(queue, node.Elements()...)
		for _, entry := range node.Members() {
			queue = append(queue, entry.Value)
		}
		for _, match := range interpolatedKey.FindAllStringSubmatch(node.String(), -1) {
			keys = append(keys, match[1])
		}
	}
	return keys
}

// relevantFiles returns those that have one of the keys, a key that these files refer to, or a version.
func (d *deployment) relevantFiles() map[*dataFile]bool {
	relevant, seen := map[*dataFile]bool{}, map[string]bool{}
	for keys := d.keys(); len(keys) > 0; keys = keys[1:] {
		if seen[keys[0]] {
			continue
		}
		seen[keys[0]] = true
		for _, h := range d.hierarchies {
			if !d.module.sees(h, d.module) {
				continue
			}
			for _, file := range h.mentions.of(keys[0]) {
				root, _ := h.data(d.module.tree, file)
				if value := root.Get(keys[0]); value != nil {
					relevant[file], keys = true, append(keys, interpolatedKeys(value)...)
				}
			}
		}
	}
	for _, h := range d.hierarchies {
		for _, stored := range h.versions() {
			relevant[stored.file] = true
		}
	}
	return relevant
}
