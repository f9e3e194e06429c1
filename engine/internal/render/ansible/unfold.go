package ansible

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/jinja"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// maxCalls bounds the tasks of a project's playbooks, counted each time that a role or an include reaches them.
const maxCalls = 500_000

// unfolding writes out a project's playbooks.
type unfolding struct {
	*project
	book         *book
	order, epoch int
	// open holds the files and roles that are being unfolded, and reached all that have been.
	open, reached map[string]bool
	contents      map[roleKey]*roleContent
	// included holds the files or roles that each include may lead to.
	included map[includeKey][]string
}

// unfold makes a book of each playbook that no other imports, and one of all that they do not reach.
func (p *project) unfold() {
	u := &unfolding{project: p, open: map[string]bool{}, reached: map[string]bool{}, contents: map[roleKey]*roleContent{}, included: map[includeKey][]string{}}
	imported := map[string]bool{}
	for _, ref := range p.references {
		if ref.kind == toPlaybook && !p.borrowed[ref.from.path] {
			imported[p.playbookNamed(ref.name, ref.from)] = true
		}
	}
	for _, f := range slices.Clone(p.playbooks) {
		if !imported[f.path] && !p.borrowed[f.path] {
			u.begin(&book{path: f.path})
			u.playbook(f, nil)
		}
	}
	u.begin(&book{madeUp: true})
	u.leftovers()
}

func (u *unfolding) begin(b *book) {
	b.setters = map[string][]*call{}
	u.book, u.books = b, append(u.books, b)
}

// enter runs do for a file, unless the file includes itself.
func (u *unfolding) enter(name string, do func()) {
	if !u.open[name] && len(u.open) < eval.MaxDepth/2 {
		u.open[name], u.reached[name] = true, true
		do()
		delete(u.open, name)
	}
}

func (u *unfolding) playbook(f file, importer *call) {
	u.enter(f.path, func() {
		for _, t := range u.tasks[f.path] {
			if !u.count(t) {
				return
			}
			if t.module == playModule {
				u.play(t, importer)
			} else if found := u.playbookNamed(t.args.Get("file").String(), f); found != "" {
				u.playbook(u.load(file{found, playbook, path.Dir(found)}), &call{task: t, parent: importer})
			}
		}
	})
}

func (u *unfolding) newPlay(written *task, dir string) *play {
	pl := &play{book: u.book, written: written, dir: dir, ran: map[string][]*call{}}
	u.book.plays = append(u.book.plays, pl)
	return pl
}

func (u *unfolding) play(t *task, importer *call) {
	pl := u.newPlay(t, path.Dir(t.file.path))
	for _, outer := range importer.chain() {
		pl.vars = append(pl.vars, outer.vars)
	}
	pl.vars = append(pl.vars, prompted(t), t.vars)
	top := &call{task: t, parent: importer, play: pl, order: u.order}
	for _, names := range slices.Backward(listed(t.node.Get("vars_files"))) {
		pl.files = append(pl.files, u.newLoader(top, listed(names)))
	}
	u.run(t.children, top)
	u.noteEnd(top, t.file)
}

// prompted returns the variables that a play asks for, each with its default or else unknown.
func prompted(play *task) variables {
	var entries []yaml.Entry
	for _, prompt := range play.node.Get("vars_prompt").Elements() {
		name := prompt.Get("name").Text()
		entries = append(entries, yaml.Entry{Key: name, Value: cmp.Or(prompt.Get("default"), unknownValue(name))})
	}
	return newVariables(play.file, entries)
}

// noteEnd keeps the context at the end of a file.
func (u *unfolding) noteEnd(outer *call, f file) {
	u.order++
	end := &call{task: &task{file: f}, parent: outer, play: outer.play, role: outer.role, order: u.order}
	outer.play.ends = append(outer.play.ends, end)
	if u.contexts[f.owner] == nil && f.part != taskFile {
		u.contexts[f.owner] = end
	}
}

// count numbers a task, and reports false once there are too many.
func (u *unfolding) count(t *task) bool {
	if u.order++; u.order > maxCalls && len(u.unchecked) == 0 {
		message := fmt.Sprintf("the playbooks run more than %d tasks", maxCalls)
		u.unchecked = append(u.unchecked, source.Error{Span: t.span.Or(template.Whole(t.file.path)), Message: message, Limit: true})
	}
	return u.order <= maxCalls
}

// run adds the calls of some tasks.
func (u *unfolding) run(tasks []*task, parent *call) {
	for _, t := range tasks {
		register := t.node.Get("register").String()
		if !u.count(t) || t.module == "" && register == "" {
			continue
		}
		if parent.role != nil && parent.role.hasRun && !slices.Contains([]string{blockModule, "import_tasks", "import_role"}, t.module) {
			// The roles that a skipped one imports still run.
			continue
		}
		c := &call{task: t, parent: parent, play: parent.play, role: parent.role, order: u.order, epoch: u.epoch}
		if register != "" {
			u.book.setters[register] = append(u.book.setters[register], c)
		}
		u.follow(c)
	}
}

func (u *unfolding) follow(c *call) {
	switch c.module {
	case blockModule:
		u.run(c.children, c)
	case roleModule, "import_role", "include_role":
		for _, dir := range u.includedBy(c) {
			u.callRole(c.leadingTo(dir, "name"), dir)
		}
	case "import_tasks", "include_tasks":
		for _, name := range u.includedBy(c) {
			u.file(u.load(file{name, taskFile, c.file.owner}), c.leadingTo(name, "file"))
		}
	case "include_vars":
		u.book.loaders = append(u.book.loaders, u.newLoader(c, namesOf(c.task)))
	case "set_fact":
		for _, entry := range c.args.Members() {
			for _, name := range u.namesFor(c, entry.Key.String()) {
				u.book.setters[name] = append(u.book.setters[name], c)
			}
		}
	case "end_host", "end_play":
		c.play.exits = append(c.play.exits, c)
	case "group_by":
		u.book.groupers = append(u.book.groupers, c)
	}
	if c.writes() {
		if u.calls[c.task] == nil {
			u.writers = append(u.writers, c.task)
		}
		u.calls[c.task] = append(u.calls[c.task], c)
	}
	if (runsCommand(c.module) || c.args.Get("state") != nil && !c.writes()) && u.mentionsKubernetes(rawText(cmp.Or(c.args.Get("cmd"), c.args.Get("name")))) {
		u.epoch++
	}
}

// namesFor returns the variables that a key of set_fact may name. If it has tags, they are the words in the loops and
// vars around the task, and in the values of the variables that those name, which fit it.
func (p *project) namesFor(c *call, key string) []string {
	if !jinja.HasTags(key) {
		return []string{key}
	}
	words := wordsIn(key)
	for _, outer := range c.chain() {
		for _, entry := range outer.node.Members() {
			if keyword := entry.Key.String(); keyword == "vars" || keyword == "loop" || strings.HasPrefix(keyword, "with_") || outer.params[keyword] != nil {
				maps.Copy(words, wordsIn(rawText(entry.Value)))
			}
		}
	}
	for word := range maps.Clone(words) {
		for _, d := range p.definitions[word] {
			maps.Copy(words, wordsIn(rawText(d.node)))
		}
	}
	var names []string
	for _, pattern := range patterns(key) {
		if parts := source.Literals(pattern); len(parts) == 2 {
			for word := range words {
				names = append(names, parts[0]+word+parts[1])
			}
		}
	}
	return names
}

// includeKey is an include with what its search depends on.
type includeKey struct {
	include       *task
	role, playDir string
}

// includedBy returns the files or the roles that a call may lead to.
func (u *unfolding) includedBy(c *call) []string {
	key := includeKey{include: c.task, playDir: c.play.dir}
	if c.role != nil {
		key.role = c.role.dir
	}
	targets, known := u.included[key]
	switch {
	case known:
	case c.module == "include_vars":
		targets = u.candidatesOf(c, namesOf(c.task), "vars")
	case c.args.Get("file") != nil:
		targets = u.candidatesOf(c, namesOf(c.task), "tasks")
	default:
		targets = u.rolesOf(c.task)
	}
	u.included[key] = targets
	return targets
}

// file adds the calls of a file of tasks.
func (u *unfolding) file(f file, parent *call) {
	if f.part == taskFile {
		u.enter(f.path, func() {
			u.run(u.tasks[f.path], parent)
			u.noteEnd(parent, f)
		})
	}
}

// leftovers gives a play to each role that none has run, and then to each file of tasks that nothing has included.
func (u *unfolding) leftovers() {
	called := map[string]bool{}
	for _, ref := range u.references {
		if ref.kind == toRole && ref.from.part != playbook {
			role := u.roleNamed(ref.name, ref.from.path)
			called[role] = called[role] || role != ref.from.owner
		}
	}
	begin := func(owner string) *call {
		return &call{task: &task{file: file{path.Join(owner, "main.yml"), playbook, owner}}, play: u.newPlay(nil, u.dir), order: u.order}
	}
	for _, calledByRoles := range []bool{false, true} {
		for _, role := range u.roles {
			if !u.reached[role] && called[role] == calledByRoles {
				top := begin(role)
				u.callRole(&call{task: &task{file: top.file, module: roleModule}, parent: top, play: top.play, order: u.order}, role)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(u.files)) {
		if f := u.files[name]; f.part == taskFile && !u.reached[name] && !u.isSample(name) {
			top := begin(f.owner)
			top.unreached = true
			if context := u.contexts[f.owner]; context != nil {
				top.role = context.role
				top.play.vars, top.play.files, top.play.dir = context.play.vars, context.play.files, context.play.dir
			}
			u.file(f, top)
		}
	}
	u.contexts[""] = begin(u.dir)
}
