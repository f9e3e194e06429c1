package ansible

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/memo"
	"github.com/kubevet/kubevet/engine/internal/base/parallel"
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/ansible/inventory"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/jinja"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

type project struct {
	*reader
	dir      string
	settings settings
	// library has Ansible's default dialect.
	library   *jinja.Library
	libraries memo.Map[dialect, *jinja.Library]
	language  *eval.Language
	engine    jinja.Engine
	foreign   bool

	// candidates are the files that may be the project's, and files those that are.
	candidates []file
	files      map[string]file
	// borrowed holds the files of another project that only serve this one when it asks for them.
	borrowed map[string]bool
	// templates are the relevant ones, in order.
	templates []file
	roles     []string
	// playbooks are in order. tasks has their plays, the tasks of each task file, and each role's dependencies.
	playbooks   []file
	tasks       map[string][]*task
	inventories []inventorySource
	// homes are the folders with group_vars or host_vars.
	homes []string

	given       map[string]*yaml.Node
	definitions map[string][]*definition
	examples    map[string]example
	registered  map[string]bool
	// writers are the tasks that may write or edit a component's file.
	writers []*task

	// books are the playbooks as they run, and calls holds those of each writer.
	books        []*book
	calls        map[*task][]*call
	surroundings memo.Map[*call, *surroundings]
	// passed holds the definitions in the files that the tree's command lines give as extra vars.
	passed map[string][]*definition
	// added holds what add_host gives the hosts of each group.
	added map[string][]yaml.Entry
	// contexts holds a call for each role and each folder of playbooks, with the variables that its templates would see.
	contexts map[string]*call
	// loaded holds the files of variables that a play, a role or a task loads.
	loaded       map[string]bool
	versions     func() versionUses
	versionNames memo.Map[string, bool]
	clusters     []*cluster
	choices      memo.Map[choiceKey, *choice]
	progress     progress
	coverage     eval.Coverage

	broken []brokenFile
	// unchecked says why those of the broken files that matter are not checked.
	unchecked  []source.Error
	references []reference
	// members holds the hosts and groups of the inventories in each folder, and targeted those that plays name.
	members  map[string]*members
	targeted members
}

func newProject(shared *reader, vars template.Vars, dir string, files []file) *project {
	p := &project{
		reader: shared, dir: dir, settings: readSettings(shared.tree, dir), given: vars.Nodes(),
		files: map[string]file{}, borrowed: map[string]bool{}, tasks: map[string][]*task{}, definitions: map[string][]*definition{},
		examples: map[string]example{}, registered: map[string]bool{}, members: map[string]*members{},
		calls: map[*task][]*call{}, contexts: map[string]*call{}, loaded: map[string]bool{}, passed: map[string][]*definition{}, added: map[string][]yaml.Entry{},
	}
	p.index(p.withNamedInventories(files))
	return p
}

// index takes in some files.
func (p *project) index(files []file) {
	files = slices.Clone(files)
	p.candidates = append(p.candidates, files...)
	contents := parallel.Map(files, p.read)
	for i, f := range files {
		if f.part == playbook && inventory.IsYAML(contents[i].node) {
			files[i].part = inventoryFile
		}
		p.noteMembers(files[i], contents[i])
	}
	for i, f := range files {
		p.add(f, contents[i])
	}
}

func (p *project) add(f file, c content) {
	if p.Owns(f.path) || f.part == groupVars && !isData(f.path) && !p.isListed(f) || (f.holdsVariables() || f.part == playbook) && c.node.Get("apiVersion") != nil {
		return
	}
	if f.part == inventoryFile {
		p.addInventory(f, c)
		return
	}
	if (f.part == taskFile || f.part == defaultsFile || f.part == metaFile) && !slices.Contains(p.roles, f.owner) && len(p.entryFiles(f.owner)) > 0 {
		p.roles = append(p.roles, f.owner)
	}
	switch p.noteFailure(f, c.file, c.failure); {
	case f.part == templateFile:
	case c.file == nil:
		return
	case f.part == playbook:
		if !p.addPlaybook(f, c.node) {
			return
		}
	case f.part == metaFile:
		p.tasks[f.path] = p.parseRoles(f, c.node.Get("dependencies"))
	case f.part == taskFile:
		p.tasks[f.path] = p.parseTasks(f, c.node)
	default:
		p.define(c.variables)
		p.addExamples(c.file)
	}
	if f.part == groupVars && !slices.Contains(p.homes, f.owner) {
		p.homes = append(p.homes, f.owner)
	}
	p.files[f.path] = f
}

// load takes in a file that a playbook or a task names, wherever it lies, and returns it as the project has it.
func (p *project) load(f file) file {
	if !p.Owns(f.path) {
		p.add(f, p.read(f))
	}
	return cmp.Or(p.files[f.path], f)
}

// finish works out what the project's files do together, once it has them all.
func (p *project) finish(vars template.Vars) {
	p.language, p.engine = jinja.Language(), jinja.AnsibleOf(p.tree, p.dir)
	p.language.IsVersion = p.namesVersion
	p.library = p.libraryFor(dialect{trim: true})
	p.versions = sync.OnceValue(p.findVersionUses)
	p.unfold()
	p.findPassed()
	for _, name := range slices.Sorted(maps.Keys(p.files)) {
		if f := p.files[name]; f.part == templateFile && p.configures(name) {
			p.templates = append(p.templates, f)
		}
	}
	p.pickWriters()
	p.findClusters()
	for _, given := range vars.Files {
		p.files[given.Path] = file{path: given.Path, part: varsFile}
	}
	p.foreign = p.isForeign()
	p.library.Foreign, p.unchecked = p.foreign, slices.Concat(p.unchecked, p.judgeBroken())
}

// isForeign reports whether the project only borrows Ansible's layout, for templates in a language that kubevet does not evaluate there.
func (p *project) isForeign() bool {
	if slices.ContainsFunc(p.candidates, func(f file) bool { return jinja.HasSuffix(f.path) }) {
		return false
	}
	return slices.ContainsFunc(p.writers, func(t *task) bool { return jinja.HasForeignSyntax(t.node.Raw.String()) }) ||
		slices.ContainsFunc(p.templates, func(f file) bool {
			content, err := p.tree.Read(f.path)
			return err == nil && jinja.HasForeignSyntax(content.Content) && !strings.Contains(content.Content, "{%")
		})
}

// isTest reports whether a playbook only tries a role out, with values that no real host gets.
func isTest(name string) bool {
	_, _, found := cutFolder(name, "molecule", "tests", "test")
	return found
}

// configures reports whether a template or a plain file may configure a component.
func (p *project) configures(name string) bool {
	return p.tree.Relevant(name) && p.library.MayConfigure(name)
}

func (p *project) Dir() string { return p.dir }

func (p *project) Owns(path string) bool { return p.files[path].part != unrelated }

// dialect is what a task says about the tags, and the white space around them.
type dialect struct {
	trim, strip, stripLone bool
	delimiters             jinja.Delimiters
}

func (p *project) libraryFor(s dialect) *jinja.Library {
	return p.libraries.Get(s, func() *jinja.Library {
		options := jinja.Options{TrimBlocks: s.trim, StripBlocks: s.strip, StripLoneBlocks: s.stripLone, Delimiters: s.delimiters, Engine: p.engine}
		library := &jinja.Library{Tree: p.tree, Foreign: p.foreign, Options: options}
		library.Options.Load = func(r *eval.Run, name string, at source.Span) *jinja.Template {
			if at.IsZero() {
				return nil
			}
			if found, ok := p.searchFrom(cmp.Or(p.files[at.File.Path].owner, p.dir), at.File.Path).find(name, "templates"); ok {
				return library.File(r, found)
			}
			return nil
		}
		return library
	})
}
