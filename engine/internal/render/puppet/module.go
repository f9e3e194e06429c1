package puppet

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/memo"
	"github.com/kubevet/kubevet/engine/internal/base/paths"
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// module is a folder of manifests and templates.
type module struct {
	*site
	dir                  string
	manifests, templates []string
	// served are the relevant files that the manifests may install as they are.
	served []string

	name         func() string
	sources      func() []*source.File
	code         func() *code
	hasComponent func() bool
	callers      memo.Map[*definition, []declarer]
	governs      memo.Map[*definition, bool]
	main         func() *mainManifest
}

// code is what a module's manifests define.
type code struct {
	all         []*definition
	definitions map[definitionKey]*definition
	aliases     map[string]eval.Node
	// declarers holds the statements that include or declare each class.
	declarers map[string][]declarer
	// templates holds the names of templates that each manifest spells.
	templates map[string][]string
	// keys holds the Hiera keys that each manifest looks up by name.
	keys      map[string][]string
	overrides []override
	faults    []*source.Error
}

type definitionKey struct {
	kind definitionKind
	name string
}

type declarer struct {
	definition *definition
	statement  *statement
}

func newModule(s *site, dir string) *module {
	m := &module{site: s, dir: dir}
	m.name, m.code = sync.OnceValue(m.findName), sync.OnceValue(m.parse)
	m.hasComponent, m.main = sync.OnceValue(m.findComponent), sync.OnceValue(m.readMain)
	m.sources = sync.OnceValue(func() []*source.File { return s.readable(m.manifests...) })
	return m
}

// claimFiles finds the served files. They are checked with the module, on its version.
func (m *module) claimFiles() {
	for _, name := range template.Below(m.tree, path.Join(m.dir, "files")) {
		if m.owned[name] || !m.tree.Relevant(name) {
			continue
		}
		if path.Ext(name) == ".yaml" || slices.ContainsFunc(m.sources(), func(file *source.File) bool { return m.serves(file, name) }) {
			m.owned[name], m.served = true, append(m.served, name)
		}
	}
}

// serves reports whether a manifest names a file of the module's files folder.
func (m *module) serves(manifest *source.File, name string) bool {
	return strings.Contains(manifest.Content, strings.TrimPrefix(name, path.Join(m.dir, "files")))
}

var firstDefinition = regexp.MustCompile(`(?m)^[ \t]*(?:class|define)[ \t]+(?:::)?(\w+)`)

// findName goes by the module's classes, since a checkout's folder may have any name.
func (m *module) findName() string {
	for _, file := range m.sources() {
		if match := firstDefinition.FindStringSubmatch(file.Content); match != nil {
			return match[1]
		}
	}
	return path.Base(m.dir)
}

func (m *module) parse() *code {
	c := &code{definitions: map[definitionKey]*definition{}, aliases: map[string]eval.Node{}, declarers: map[string][]declarer{}, templates: map[string][]string{}, keys: map[string][]string{}}
	var files template.Parsed[*manifest]
	for _, name := range m.manifests {
		parsed, fault := files.Get(m.tree, name, parseManifest)
		if fault != nil {
			c.faults = append(c.faults, fault)
			continue
		}
		maps.Copy(c.aliases, parsed.aliases)
		c.keys[name] = parsed.keys
		c.templates[name], c.overrides = parsed.templates, append(c.overrides, parsed.overrides...)
		for _, d := range parsed.definitions {
			c.all, c.definitions[definitionKey{d.kind, d.name}] = append(c.all, d), d
			for _, s := range d.statements {
				for _, class := range slices.Compact(slices.Sorted(slices.Values(s.declares))) {
					c.declarers[class] = append(c.declarers[class], declarer{d, s})
				}
			}
		}
	}
	return c
}

// named returns the module of a name that lies nearest to this one, or nil.
func (m *module) named(name string) (nearest *module) {
	if name == m.name() {
		return m
	}
	best := -1
	for _, other := range m.byName()[name] {
		if shared := paths.SharedStart(m.dir, other.dir); shared > best {
			nearest, best = other, shared
		}
	}
	return nearest
}

// home returns the module that a qualified name belongs to, or else this one.
func (m *module) home(name string) *module {
	first, _, _ := strings.Cut(name, "::")
	return cmp.Or(m.named(first), m)
}

func (m *module) own(kind definitionKind, name string) *definition {
	return m.code().definitions[definitionKey{kind, name}]
}

// class returns a class of this module or of another, or nil.
func (m *module) class(name string) *definition {
	if d := m.own(classKind, name); d != nil {
		return d
	}
	return m.home(name).own(classKind, name)
}

// alias returns what a type's name stands for, or nil.
func (m *module) alias(name string) eval.Node {
	if alias := m.code().aliases[name]; alias != nil || kindsOf(name) != nil || !strings.Contains(name, "::") {
		return alias
	}
	return m.home(name).code().aliases[name]
}

// declarers returns the statements of the whole tree that include or declare a class.
func (m *module) declarers(class *definition) []declarer {
	return m.callers.Get(class, func() (all []declarer) {
		for _, other := range m.mentions.of(class.name) {
			for _, d := range other.code().declarers[class.name] {
				if d.definition != class && d.definition.kind != functionKind && other.class(class.name) == class {
					all = append(all, d)
				}
			}
		}
		return all
	})
}

// governed reports whether the tree decides if a class is used: a node or another
// module leads to it, or a test of a version does. Otherwise the module's users may include it directly.
func (m *module) governed(class *definition) bool {
	return m.governs.Get(class, func() bool {
		seen := map[*definition]bool{}
		for queue := []*definition{class}; len(queue) > 0; queue = queue[1:] {
			if queue[0].kind != classKind || seen[queue[0]] {
				continue
			}
			seen[queue[0]] = true
			for _, d := range m.declarers(queue[0]) {
				if d.statement.comparesVersions || d.definition.kind == nodeKind || m.home(d.definition.name) != m.home(class.name) {
					return true
				}
				queue = append(queue, d.definition)
			}
		}
		return false
	})
}

// locate returns the path that a name such as "module/file" has in a folder of its module.
func (m *module) locate(folder, name string) string {
	first, rest, _ := strings.Cut(name, "/")
	owner := cmp.Or(m.named(first), m)
	if found := path.Join(owner.dir, folder, rest); m.has(found) || !m.has(path.Join(m.dir, path.Base(name))) {
		return found
	}
	// The files have been taken out of their module, and put side by side.
	return path.Join(m.dir, path.Base(name))
}
