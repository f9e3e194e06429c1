package ansible

import (
	"cmp"
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// loader is an include_vars task, or an item of a play's vars_files.
type loader struct {
	*call
	// names are as they are written. The first that exists is loaded.
	names []*yaml.Node
	// candidates are the files that it may load, and anything says that its name does not tell.
	candidates []variables
	anything   bool
}

func (u *unfolding) newLoader(c *call, names []*yaml.Node) *loader {
	l := &loader{call: c, names: names}
	for _, name := range u.filesFor(c, names) {
		if u.load(file{name, varsFile, c.file.owner}); u.Owns(name) {
			l.candidates, u.loaded[name] = append(l.candidates, u.variablesIn(name)), true
		}
	}
	l.anything = len(l.candidates) == 0 && slices.ContainsFunc(names, func(name *yaml.Node) bool { return slices.ContainsFunc(patterns(name.String()), isBlank) })
	return l
}

// filesFor returns the files that a loader may load. The items of vars_files share their call, so only a task's are remembered.
func (u *unfolding) filesFor(c *call, names []*yaml.Node) []string {
	if c.module == playModule {
		return u.candidatesOf(c, names, "vars")
	}
	return u.includedBy(c)
}

// variablesIn returns those of a file. It need not be one of the project's.
func (p *project) variablesIn(name string) variables {
	f := p.files[name]
	if !f.holdsVariables() {
		f = file{name, varsFile, path.Dir(name)}
	}
	return p.read(f).variables
}

// takesFirstFound reports whether a task picks the first file that exists from a list.
func (t *task) takesFirstFound() bool { return strings.Contains(rawText(t.node), "first_found") }

// namesOf returns the names that an include is written with: its own, or the list that it takes the first found from.
func namesOf(t *task) (names []*yaml.Node) {
	if dir := t.args.Get("dir"); dir != nil {
		return []*yaml.Node{dir}
	}
	if !t.takesFirstFound() {
		return listed(t.args.Get("file"))
	}
	var collect func(node *yaml.Node)
	collect = func(node *yaml.Node) {
		switch files := node.Get("files"); {
		case node.Is(yaml.String):
			names = append(names, node)
		case node.Get("paths") != nil:
			for _, dir := range listed(node.Get("paths")) {
				for _, name := range listed(files) {
					names = append(names, yaml.NewString(source.Concat(dir.Text(), source.Plain("/"), name.Text())))
				}
			}
		case files != nil:
			collect(files)
		default:
			for _, entry := range node.Members() {
				collect(entry.Value)
			}
			for _, item := range node.Elements() {
				collect(item)
			}
		}
	}
	collect(cmp.Or(t.node.Get("with_first_found"), t.node.Get("vars")))
	return names
}

// candidatesOf returns the files that an include may load, whatever its variables are.
func (p *project) candidatesOf(c *call, names []*yaml.Node, folder string) (found []string) {
	s := p.searchAt(c)
	add := func(written string) {
		for _, pattern := range patterns(written) {
			if c.args.Get("dir") != nil {
				found = append(found, p.filesInFolder(c, s, pattern)...)
			} else if !isBlank(pattern) {
				found = append(found, s.findAll(pattern, folder)...)
			}
		}
	}
	for _, name := range names {
		add(name.String())
		if !slices.ContainsFunc(patterns(name.String()), isBlank) {
			continue
		}
		// The name is a bare variable, such as a loop's item.
		for _, item := range cmp.Or(c.node.Get("loop"), c.node.Get("with_items")).Elements() {
			add(item.String())
		}
		for variable := range identifiers(name.String()) {
			for _, d := range p.definitions[variable] {
				add(d.node.String())
			}
		}
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(found, func(name string) bool {
		repeated := seen[name] || name == c.file.path
		seen[name] = true
		return repeated
	})
}

// filesInFolder returns the files that include_vars loads from a folder, in order.
func (p *project) filesInFolder(c *call, s search, dir string) []string {
	matching, _ := regexp.Compile(c.args.Get("files_matching").String())
	leftOut := func(name string) bool {
		return !isData(name) || path.Ext(name) == "" || matching != nil && !matching.MatchString(path.Base(name)) ||
			slices.ContainsFunc(listed(c.args.Get("ignore_files")), func(ignored *yaml.Node) bool {
				matches, _ := regexp.MatchString(ignored.String()+"$", name)
				return matches
			})
	}
	if source.HasHole(strings.Join(s.places(dir, "vars"), "")) {
		return slices.DeleteFunc(s.findAll(dir+"/"+holeOf("any"), "vars"), leftOut)
	}
	for _, place := range s.places(dir, "vars") {
		if below := template.Below(p.tree, place); len(below) > 0 {
			return slices.DeleteFunc(slices.Clone(below), leftOut)
		}
	}
	return nil
}

// identifiers yields the words of a text that could be names of variables.
func identifiers(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(c rune) bool { return c != '_' && !unicode.IsLetter(c) && !unicode.IsDigit(c) })
}

func wordsIn(text string) map[string]bool { return setOf(slices.Collect(identifiers(text))) }
