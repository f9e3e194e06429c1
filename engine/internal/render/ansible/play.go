package ansible

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// play is the reach of a play's variables.
type play struct {
	// home is the folder of its playbook.
	home  string
	roles []string
}

// runs reports whether the play runs a role, or is itself beside the templates of that folder.
func (p *play) runs(role string) bool {
	return p.home == role || slices.ContainsFunc(p.roles, func(name string) bool { return isRole(role, name) })
}

// isRole reports whether a name, which may start with that of a collection, stands for the role in a folder.
func isRole(folder, name string) bool {
	if !strings.Contains(name, "/") {
		name = name[strings.LastIndexByte(name, '.')+1:]
	}
	name = strings.TrimLeft(name, "./")
	return folder == name || strings.HasSuffix(folder, "/"+name)
}

// addPlaybook takes in a file beside the roles, if it is a playbook.
func (p *project) addPlaybook(f file, plays *yaml.Node) {
	tests := isTest(strings.TrimPrefix(f.path, p.dir+"/"))
	for _, node := range plays.Elements() {
		if !tests {
			p.refer(f, cmp.Or(node.Get("import_playbook"), node.Get("ansible.builtin.import_playbook")), toPlaybook)
		}
	}
	if slices.ContainsFunc(plays.Elements(), func(play *yaml.Node) bool { return play.Get("hosts") != nil }) {
		if p.files[f.path] = f; !tests {
			p.addPlays(f, plays)
		}
	}
}

func (p *project) addPlays(f file, plays *yaml.Node) {
	for _, node := range plays.Elements() {
		t := &task{file: f, node: node, play: &play{home: f.owner}}
		p.plays = append(p.plays, t.play)
		p.define(f, node.Get("vars"), t.play)
		for _, pattern := range listed(node.Get("hosts")) {
			p.targeted.add(pattern.String())
		}
		p.refer(f, node.Get("vars_files"), toVarsFile)
		for _, name := range listed(node.Get("vars_files")) {
			p.addVarsFile(name.String(), t)
		}
		p.addRoles(f, node.Get("roles"), t)
		for _, section := range []string{"pre_tasks", "tasks", "post_tasks", "handlers"} {
			p.addTasks(f, node.Get(section), t)
		}
	}
}

func (p *project) addVarsFile(name string, t *task) {
	if found, ok := p.locate(name, t.file.path, "vars"); ok {
		f := file{path: found, part: varsFile, owner: t.file.owner}
		c := p.read(f)
		if p.noteFailure(f, c); c.node != nil {
			p.define(f, c.node, t.play)
			p.files[found] = f
		}
	}
}

// addRoles notes the roles of a play, or those that a role depends on.
func (p *project) addRoles(f file, roles *yaml.Node, parent *task) {
	for _, node := range roles.Elements() {
		t := &task{file: f, node: node, span: node.Span(), parent: parent}
		p.addCall(t, cmp.Or(node.Get("role"), node.Get("name"), node).String(), "")
	}
}

// addCall notes that a task runs one of a role's task files, or else its main one.
func (p *project) addCall(t *task, role, tasks string) {
	if in := t.inPlay(); in != nil {
		in.roles = append(in.roles, role)
	}
	p.references = append(p.references, reference{t.file, role, toRole})
	tasks = cmp.Or(strings.TrimSuffix(tasks, path.Ext(tasks)), "main")
	for _, folder := range p.roles {
		if isRole(folder, role) {
			for _, extension := range []string{".yml", ".yaml"} {
				included := path.Join(folder, "tasks", tasks+extension)
				p.includers[included] = append(p.includers[included], t)
				p.references = append(p.references, reference{t.file, included, toRoleFile})
			}
		}
	}
}

// inPlay returns the play that a task is written in, if any.
func (t *task) inPlay() *play {
	for t.parent != nil {
		t = t.parent
	}
	return t.play
}
