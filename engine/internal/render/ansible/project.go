package ansible

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/memo"
	"github.com/kubevet/kubevet/engine/internal/base/parallel"
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/jinja"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

type project struct {
	dir  string
	tree template.Tree
	// library has Ansible's default dialect.
	library   *jinja.Library
	libraries memo.Map[dialect, *jinja.Library]
	language  *eval.Language
	files     map[string]file
	// templates are the relevant ones, in order.
	templates []file
	broken    []brokenFile
	// unchecked says why those of the broken files that matter are not checked.
	unchecked  []source.Error
	references []reference
	// members holds the hosts and groups of the inventories in each folder, and targeted those that plays name.
	members    map[string]*members
	targeted   members
	mergesMaps bool
	foreign    bool

	given       map[string]*yaml.Node
	definitions map[string][]definition
	ranked      memo.Map[tierKey, []tier]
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
		registered: map[string]*task{}, includers: map[string][]*task{}, members: map[string]*members{},
	}
	p.language.IsVersion = eval.NamesVersion
	p.library = p.libraryFor(dialect{trim: true})
	for _, f := range files {
		if (f.part == taskFile || f.part == defaultsFile || f.part == metaFile) && !slices.Contains(p.roles, f.owner) {
			p.roles = append(p.roles, f.owner)
		}
	}
	p.readSettings()
	contents := parallel.Map(files, p.read)
	for i, f := range files {
		p.noteMembers(f, contents[i])
	}
	for i, f := range files {
		p.add(f, contents[i])
	}
	p.readIncludedVars()
	p.writers = slices.DeleteFunc(p.writers, func(t *task) bool { return !p.matters(t) })
	for _, t := range p.writers {
		if copied, ok := p.locate(t.args.Get("src").String(), t.file.path, "files"); ok && t.module == "copy" {
			p.files[copied] = file{path: copied, part: copiedFile, owner: t.file.owner}
		}
	}
	for _, given := range vars.Files {
		p.files[given.Path] = file{path: given.Path, part: groupVars}
	}
	p.foreign = p.isForeign(files)
	p.library.Foreign, p.unchecked = p.foreign, p.judgeBroken()
	return p
}

func (p *project) add(f file, c content) {
	if f.part == groupVars && !isData(f.path) && !p.isListed(f) || (f.holdsVariables() || f.part == playbook) && c.node.Get("apiVersion") != nil {
		return
	}
	switch p.noteFailure(f, c); {
	case f.part == templateFile:
		if p.configures(f.path) {
			p.templates = append(p.templates, f)
		}
	case c.file == nil:
		return
	case f.part == playbook:
		p.addPlaybook(f, c.node)
		return
	case f.part == metaFile:
		p.addRoles(f, c.node.Get("dependencies"), nil)
	case f.part == inventoryFile && isYAML(f.path):
		if !p.addGroups(f, c.node) {
			return
		}
	case f.part == inventoryFile:
		p.addInventory(f, c.file)
	case f.part == taskFile:
		p.files[f.path] = f
		p.addTasks(f, c.node, nil)
	case c.node == nil && c.failure != nil:
		p.define(f, salvage(c.file), nil)
	default:
		p.define(f, c.node, nil)
		p.addExamples(c.file)
	}
	if (f.part == groupVars || f.part == inventoryFile && strings.Contains(c.file.Content, "vars")) && !slices.Contains(p.inventories, f.owner) {
		p.inventories = append(p.inventories, f.owner)
	}
	p.files[f.path] = f
}

// isForeign reports whether the project only borrows Ansible's layout, as KubeKey does with its Go templates.
func (p *project) isForeign(files []file) bool {
	if slices.ContainsFunc(files, func(f file) bool { return jinja.HasSuffix(f.path) }) {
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

// dialect is what a task says about the tags, and the white space around them.
type dialect struct {
	trim, strip bool
	delimiters  jinja.Delimiters
}

func (p *project) libraryFor(s dialect) *jinja.Library {
	return p.libraries.Get(s, func() *jinja.Library {
		library := &jinja.Library{Tree: p.tree, Foreign: p.foreign, Options: jinja.Options{TrimBlocks: s.trim, StripBlocks: s.strip, Delimiters: s.delimiters, Engine: jinja.AnsibleOf(p.tree, p.dir)}}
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

func (p *project) Clusters() []template.Cluster {
	return []template.Cluster{{Version: p.Version(), Render: p.Render}}
}
