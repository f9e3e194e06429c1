package ansible

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/jinja"
)

// roleContent is what Ansible loads of a role.
type roleContent struct {
	dir string
	// defaults and vars have the strongest file first.
	defaults, vars []variables
	dependencies   []*task
	// repeats says that it runs each time that it is listed.
	repeats bool
}

// roleKey is a role, with the files that a call takes in place of the main ones.
type roleKey struct{ dir, defaults, vars string }

// roleUse is a role as one call runs it.
type roleUse struct {
	*roleContent
	// entry is the task that names it.
	entry *task
	// parent is the role that depends on it or includes it.
	parent *roleUse
	// needs are the roles that it depends on, at any depth, weakest first.
	needs []*roleUse
	// loader is the include that makes Ansible load it, or nil if it is loaded with the playbook. See [loadRank].
	loader *call
	rank   int
	// hasRun says that it is sure to have run with the same parameters, and twins are the calls with which it may have.
	hasRun bool
	twins  []*call
}

// defines reports whether it, or a role that it depends on, has a variable.
func (u *roleUse) defines(name string) bool {
	has := func(all variables) bool { return all[name] != nil }
	own := func(role *roleUse) bool {
		return slices.ContainsFunc(role.defaults, has) || slices.ContainsFunc(role.vars, has)
	}
	return own(u) || slices.ContainsFunc(u.needs, own)
}

// roleFiles returns the files that Ansible loads from one of a role's folders, for a name such as main.
func (p *project) roleFiles(dir, folder, name string) []string {
	return p.filesNamed(path.Join(dir, folder, cmp.Or(name, "main")), ".yml", ".yaml", ".json", "")
}

// entryFiles returns the files that Ansible loads for any use of a role.
func (p *project) entryFiles(role string) (files []string) {
	for _, folder := range []string{"tasks", "handlers", "meta", "defaults", "vars"} {
		files = append(files, p.roleFiles(role, folder, "")...)
	}
	return files
}

func (u *unfolding) contentOf(key roleKey) *roleContent {
	if u.contents[key] == nil {
		content := &roleContent{dir: key.dir}
		for _, name := range slices.Backward(u.roleFiles(key.dir, "defaults", key.defaults)) {
			content.defaults, u.loaded[name] = append(content.defaults, u.variablesIn(name)), true
		}
		for _, name := range slices.Backward(u.roleFiles(key.dir, "vars", key.vars)) {
			content.vars, u.loaded[name] = append(content.vars, u.variablesIn(name)), true
		}
		for _, name := range u.roleFiles(key.dir, "meta", "") {
			content.dependencies = u.tasks[name]
			content.repeats = u.Owns(name) && u.read(u.files[name]).node.Get("allow_duplicates").String() == "true"
		}
		u.contents[key] = content
	}
	return u.contents[key]
}

// rolesOf returns the role that a task names, or each that it may name.
func (u *unfolding) rolesOf(t *task) []string {
	name := t.args.Get("name").String()
	if dir := u.roleNamed(name, t.file.path); dir != "" {
		return []string{dir}
	}
	return keep(u.roles, func(dir string) bool { return jinja.HasTags(name) && u.mayName(t, name, dir) })
}

// mayName reports whether a name with tags may be that of a role. If it is a bare variable, some value must spell the role out.
func (u *unfolding) mayName(t *task, name, dir string) bool {
	base := path.Base(dir)
	return slices.ContainsFunc(patterns(name), func(pattern string) bool {
		if !isBlank(pattern) {
			return source.CouldEqual(holeOf("shelf")+"/"+strings.TrimLeft(pattern, "./"), "/"+dir)
		}
		return strings.Contains(t.node.Raw.String(), base) || slices.ContainsFunc(slices.Collect(identifiers(t.node.Raw.String())), func(variable string) bool {
			return slices.ContainsFunc(u.definitions[variable], func(d *definition) bool { return strings.Contains(rawText(d.node), base) })
		})
	})
}

// callRole adds the calls of a role, after those of the roles that it depends on.
func (u *unfolding) callRole(c *call, dir string) {
	use := &roleUse{roleContent: u.contentOf(roleKey{dir, c.args.Get("defaults_from").String(), c.args.Get("vars_from").String()}), entry: c.task, parent: c.role}
	inside := &call{task: &task{file: file{path.Join(dir, "meta"), metaFile, dir}}, parent: c, play: c.play, role: use}
	from := c.args.Get("tasks_from").String()
	u.reached[dir] = true
	u.enter(dir+":"+from, func() {
		u.run(use.dependencies, inside)
		u.order++
		inside.order = u.order
		u.noteRun(inside)
		for _, name := range slices.Concat(u.roleFiles(dir, "tasks", from), u.roleFiles(dir, "handlers", c.args.Get("handlers_from").String())) {
			u.file(u.files[name], inside)
		}
		u.show(c, use)
		u.noteEnd(inside, inside.file)
	})
}

// show lets the roles that depend on a role see its variables, and the rest of the play if the role is public.
func (u *unfolding) show(c *call, use *roleUse) {
	for top := use; top.entry.module == roleModule && top.parent != nil; top = top.parent {
		top.parent.needs = append(top.parent.needs, use)
	}
	public := c.args.Get("public").String()
	if c.module == roleModule && use.parent != nil || public == "false" || public == "" && (u.settings.privateRoles || c.isDynamic()) {
		return
	}
	for outer := c; outer != nil && use.loader == nil; outer = outer.parent {
		if outer.isDynamic() {
			use.loader = outer
		}
	}
	use.rank = loadRank(c, use)
	at := len(c.play.roles)
	for at > 0 && c.play.roles[at-1].rank > use.rank {
		at--
	}
	c.play.roles = slices.Insert(c.play.roles, at, use)
}

// loadRank orders a play's roles as Ansible loads them: those that it lists, then those that are imported by these
// and by its pre_tasks, post_tasks and tasks, and then those of each include that runs.
func loadRank(c *call, use *roleUse) int {
	sections := []string{"roles", "pre_tasks", "post_tasks", "tasks"}
	if use.loader != nil {
		return len(sections) + 1 + use.loader.order
	}
	if c.module == roleModule {
		return 0
	}
	for c.parent != nil && c.parent.module != playModule {
		c = c.parent
	}
	return 1 + slices.IndexFunc(sections, func(section string) bool {
		return c.parent != nil && slices.Contains(c.parent.node.Get(section).Elements(), c.node)
	})
}

// noteRun finds out whether Ansible skips the tasks of a role, as the play has run it with the same parameters.
func (u *unfolding) noteRun(inside *call) {
	c, use := inside.parent, inside.role
	parts := []string{use.dir, strconv.FormatBool(c.module == roleModule)}
	for _, from := range []string{"tasks_from", "vars_from", "defaults_from"} {
		parts = append(parts, c.args.Get(from).String())
	}
	for _, entry := range c.node.Members() {
		if keyword := entry.Key.String(); c.module == roleModule && (c.params[keyword] != nil || keyword == "when" || keyword == "tags") || keyword == "vars" {
			parts = append(parts, keyword+rawText(entry.Value))
		}
	}
	key := strings.Join(parts, "\n")
	earlier := c.play.ran[key]
	isSure := func(run *call) bool {
		return !slices.ContainsFunc(run.chain(), func(outer *call) bool { return outer.node.Get("when") != nil })
	}
	sure := len(earlier) > 0 && isSure(earlier[len(earlier)-1])
	if c.module == roleModule && !use.repeats || c.args.Get("allow_duplicates").String() == "false" {
		use.hasRun, use.twins = sure, earlier
	}
	if !sure && len(earlier) < maxTwins {
		c.play.ran[key] = append(earlier, inside)
	}
}

// maxTwins bounds the earlier calls of a role whose conditions are looked at. A later one counts as not run.
const maxTwins = 8
