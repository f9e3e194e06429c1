package ansible

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/memo"
	"github.com/kubevet/kubevet/engine/internal/parallel"
	"github.com/kubevet/kubevet/engine/internal/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/engine/internal/template"
	"github.com/kubevet/kubevet/engine/internal/template/eval"
	"github.com/kubevet/kubevet/engine/internal/template/jinja"
)

type project struct {
	dir  string
	tree template.Tree
	// library has Ansible's default spacing.
	library   *jinja.Library
	libraries memo.Map[spacing, *jinja.Library]
	language  *eval.Language
	files     map[string]file
	// templates are the relevant ones, in order.
	templates []file
	// broken are the relevant task and vars files that do not parse.
	broken []source.Note

	given       map[string]*yaml.Node
	definitions map[string][]definition
	inventories []string
	examples    map[string]example
	facts       map[string][]fact
	registered  map[string]*task
	roles       []string
	plays       []*play
	writers     []*task
	includers   map[string][]*task
	versions    memo.Map[string, source.Text]
}

func newProject(tree template.Tree, vars template.Vars, dir string, files []file) *project {
	p := &project{
		dir: dir, tree: tree, language: jinja.Language(), files: map[string]file{}, given: vars.Nodes(),
		definitions: map[string][]definition{}, examples: map[string]example{}, facts: map[string][]fact{},
		registered: map[string]*task{}, includers: map[string][]*task{},
	}
	p.language.IsVersion = eval.NamesVersion
	p.library = p.libraryFor(spacing{trim: true})
	for _, f := range files {
		if f.part == taskFile && !slices.Contains(p.roles, f.owner) {
			p.roles = append(p.roles, f.owner)
		}
	}
	for i, content := range parallel.Map(files, p.read) {
		p.add(files[i], content)
	}
	p.writers = slices.DeleteFunc(p.writers, func(t *task) bool { return !p.matters(t) })
	for _, t := range p.writers {
		if copied, ok := p.locate(t.args.Get("src").String(), t.file.path, "files"); ok && t.module == "copy" {
			p.files[copied] = file{path: copied, part: copiedFile, owner: t.file.owner}
		}
	}
	for _, given := range vars.Files {
		p.files[given.Path] = file{path: given.Path, part: groupVars}
	}
	return p
}

// content is a file once it is read.
type content struct {
	file    *source.File
	node    *yaml.Node
	failure *source.Error
}

func (p *project) read(f file) (c content) {
	if f.part == templateFile {
		return c
	}
	if c.file, _ = p.tree.Read(f.path); c.file == nil || f.part == inventoryFile && !isYAML(f.path) || f.part == playbook && !strings.Contains(c.file.Content, "hosts:") {
		return c
	}
	documents, err := yaml.Parse(c.file.Text())
	if c.failure = err; len(documents) > 0 {
		c.node = documents[0]
	}
	return c
}

func (p *project) add(f file, c content) {
	switch {
	case f.part == templateFile:
		if p.configures(f.path) {
			p.templates = append(p.templates, f)
		}
	case c.file == nil:
		return
	case f.part == playbook:
		if !slices.ContainsFunc(c.node.Elements(), func(play *yaml.Node) bool { return play.Get("hosts") != nil }) {
			return
		}
		p.files[f.path] = f
		if !isTest(strings.TrimPrefix(f.path, p.dir+"/")) {
			p.addPlays(f, c.node)
		}
	case f.part == metaFile:
		p.addRoles(f, c.node.Get("dependencies"), nil)
	case f.part == inventoryFile && isYAML(f.path):
		if !p.addGroups(f, c.node) {
			return
		}
	case f.part == inventoryFile:
		p.addInventory(f, c.file)
	case c.failure != nil:
		if p.tree.Relevant(f.path) {
			p.broken = append(p.broken, source.Note{Span: c.failure.Span, Message: "Ansible's file cannot be read as YAML: " + c.failure.Message})
		}
	case f.part == taskFile:
		p.files[f.path] = f
		p.addTasks(f, c.node, nil)
	case c.node.Get("apiVersion") != nil:
		return
	default:
		p.define(f, c.node, nil)
		p.addExamples(c.file)
	}
	if (f.part == groupVars || f.part == inventoryFile && strings.Contains(c.file.Content, "vars")) && !slices.Contains(p.inventories, f.owner) {
		p.inventories = append(p.inventories, f.owner)
	}
	p.files[f.path] = f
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

// Version returns the version that the repository's own definitions agree on.
func (p *project) Version() source.Text {
	names := slices.Concat(slices.Sorted(maps.Keys(p.given)), slices.Sorted(maps.Keys(p.definitions)))
	for _, name := range names {
		if !eval.NamesVersion(name, eval.Value{}) {
			continue
		}
		if stated := p.stated(name); eval.StatesVersion(stated) {
			return stated
		}
	}
	return source.Text{}
}

// stated returns the value that the repository gives a version variable.
func (p *project) stated(name string) source.Text {
	return p.versions.Get(name, func() (stated source.Text) {
		eval.Evaluate(jinja.Language(), func(r *eval.Run) {
			h := p.newHost("")
			h.literal = true
			stated = r.Lookup(h.scope, name, source.Span{}).Text
		})
		return stated
	})
}

// locate finds a file that a task or a template names, as Ansible's search path does.
func (p *project) locate(name, from, folder string) (string, bool) {
	owner := p.files[from].owner
	for _, dir := range []string{path.Join(owner, folder), owner, path.Dir(from), path.Join(p.dir, folder), p.dir} {
		if candidate := path.Join(dir, name); template.Has(p.tree, candidate) {
			return candidate, true
		}
	}
	return "", false
}

// spacing is what a task says about the white space around block tags.
type spacing struct{ trim, strip bool }

func (p *project) libraryFor(s spacing) *jinja.Library {
	return p.libraries.Get(s, func() *jinja.Library {
		library := &jinja.Library{Tree: p.tree, Options: jinja.Options{TrimBlocks: s.trim, StripBlocks: s.strip, BlankNone: true}}
		library.Options.Load = func(r *eval.Run, name string, at source.Span) *jinja.Template {
			if at.IsZero() {
				return nil
			}
			if found, ok := p.locate(name, at.File.Path, "templates"); ok {
				return library.File(r, found)
			}
			return nil
		}
		return library
	})
}
