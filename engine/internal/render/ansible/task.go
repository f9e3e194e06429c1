package ansible

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model/step"
	"github.com/kubevet/kubevet/engine/internal/render/ansible/inventory"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// task is a task, a block, a role in a list of roles, a play, or the import of a playbook, as it is written.
type task struct {
	file file
	node *yaml.Node
	span source.Span
	// module is without its collection. It is empty for a task that has no bearing on a component's files.
	module string
	args   *yaml.Node
	vars   variables
	// applied are those that an include gives its tasks with apply.
	applied variables
	// params are those beside a role's name.
	params variables
	// children are the tasks of a block, or the roles and tasks of a play, in the order in which they run.
	children []*task
	// rescues says that it is a block which runs only after a failure.
	rescues bool
}

// The modules that stand for what is no task.
const (
	blockModule = "block"
	roleModule  = "role"
	playModule  = "play"
	// documentModule is any other module that is given an object of Kubernetes.
	documentModule = "document"
)

// isDynamic reports whether the task is an include that runs as a task of its own, so that its
// conditions are evaluated once, and its vars override facts.
func (t *task) isDynamic() bool { return t.module == "include_tasks" || t.module == "include_role" }

func (t *task) loops() bool {
	return slices.ContainsFunc(t.node.Members(), func(e yaml.Entry) bool { return isLoop(e.Key.String()) })
}

func isLoop(keyword string) bool { return keyword == "loop" || strings.HasPrefix(keyword, "with_") }

func (t *task) writes() bool {
	return t.module == "template" || t.module == "copy" || t.module == documentModule || step.IsModule(t.module) || runsCommand(t.module)
}

// printsVersion reports whether a task's output is the bare version of Kubernetes on the machine.
func (t *task) printsVersion() bool {
	written := t.node.Raw.String()
	return strings.Contains(written, "kubeadm version") && strings.Contains(written, "short") && !strings.Contains(written, "|")
}

func newTask(f file, node *yaml.Node, module string) *task {
	return &task{file: f, node: node, span: node.Span(), module: module, vars: newVariables(f, entriesOf(node.Get("vars")))}
}

func (p *project) parseTasks(f file, list *yaml.Node) (tasks []*task) {
	for _, node := range list.Elements() {
		t := newTask(f, node, "")
		for _, entry := range node.Members() {
			key, value := entry.Key.String(), entry.Value
			if (key == "action" || key == "local_action") && value.Is(yaml.String) {
				module, rest, _ := value.Value.Cut(" ")
				key, value = module.String(), yaml.NewString(rest)
			}
			p.parseKeyword(t, key[strings.LastIndexByte(key, '.')+1:], value)
		}
		t.applied = newVariables(f, t.args.Get("apply", "vars").Members())
		tasks = append(tasks, t)
	}
	return tasks
}

// withoutDocuments are the keywords and modules that do nothing with an object.
var withoutDocuments = []string{"vars", "args", "environment", "debug", "assert", "fail"}

// parseKeyword takes in one key of a task.
func (p *project) parseKeyword(t *task, key string, value *yaml.Node) {
	more := t.node.Get("args")
	switch key {
	case blockModule:
		rescue := &task{file: t.file, span: t.node.Get("rescue").Span(), module: blockModule, rescues: true, children: p.parseTasks(t.file, t.node.Get("rescue"))}
		t.module, t.children = key, slices.Concat(p.parseTasks(t.file, value), []*task{rescue}, p.parseTasks(t.file, t.node.Get("always")))
	case "register":
		p.registered[value.String()] = true
	case "include_role", "import_role":
		t.module, t.args = key, arguments(value, more)
		p.define(t.vars)
		p.referToRole(t, t.args.Get("name").String(), t.args.Get("tasks_from").String())
	case "include", "include_tasks", "import_tasks":
		t.module, t.args = cmp.Or(map[string]string{"include": "include_tasks"}[key], key), withFile(value, more)
		if key == "include" && t.vars == nil {
			t.vars = newVariables(t.file, arguments(value, nil).Members())
		}
		p.referByTask(t)
	case "add_host":
		p.noteAdded(arguments(value, more))
	case "include_vars":
		t.module, t.args = key, withFile(value, more)
		p.referByTask(t)
	case "meta":
		if value.String() == "end_host" || value.String() == "end_play" {
			t.module = value.String()
		}
	case "set_fact", "group_by", "service", "systemd", "systemd_service", "template", "copy":
		t.module, t.args = key, arguments(value, more)
	default:
		switch {
		case step.IsModule(key):
			t.module, t.args = key, arguments(value, more)
		case runsCommand(key):
			t.module, t.args = key, yaml.Nest(commandOf(value, more), "cmd")
		case t.module == "" && !isLoop(key) && !slices.Contains(withoutDocuments, key) && value.Is(yaml.Map) && strings.Contains(rawText(value), "apiVersion"):
			t.module, t.args = documentModule, value
		}
	}
}

// noteAdded keeps the variables that add_host gives a host, as those of its groups.
func (p *project) noteAdded(args *yaml.Node) {
	groups := cmp.Or(args.Get("groups"), args.Get("group"), args.Get("groupname"))
	variables := keep(args.Members(), func(entry yaml.Entry) bool {
		return !slices.Contains([]string{"name", "host", "hostname", "groups", "group", "groupname"}, entry.Key.String())
	})
	for _, written := range listed(groups) {
		for _, group := range inventory.Terms(written.String()) {
			p.added[group] = append(p.added[group], variables...)
		}
	}
}

// withFile returns the arguments of an include, whose first word may be the file.
func withFile(written, more *yaml.Node) *yaml.Node {
	args := arguments(written, more)
	if text := written.Text().TrimSpace(); text.Len() > 0 && args.Get("file") == nil && args.Get("dir") == nil {
		if words := splitWords(text); len(words) > 1 && !strings.Contains(text.String(), "{%") {
			text = words[0]
		}
		args = yaml.WithEntry(args, source.Plain("file"), yaml.NewString(text))
	}
	return args
}

// roleKeywords are the keys beside a role's name that are no parameters.
var roleKeywords = []string{
	"role", "name", "vars", "when", "tags", "become", "become_user", "become_method", "become_flags", "become_exe", "delegate_to", "delegate_facts",
	"environment", "ignore_errors", "ignore_unreachable", "no_log", "run_once", "connection", "port", "remote_user", "check_mode", "diff",
	"any_errors_fatal", "throttle", "timeout", "debugger", "collections", "module_defaults",
}

// parseRoles reads the roles of a play, or those that a role depends on.
func (p *project) parseRoles(f file, list *yaml.Node) (roles []*task) {
	for _, node := range list.Elements() {
		t := newTask(f, node, roleModule)
		t.args = yaml.Nest(cmp.Or(node.Get("role"), node.Get("name"), node), "name")
		t.params = newVariables(f, slices.DeleteFunc(slices.Clone(node.Members()), func(e yaml.Entry) bool { return slices.Contains(roleKeywords, e.Key.String()) }))
		p.define(t.vars)
		p.define(t.params)
		p.referToRole(t, t.args.Get("name").String(), "")
		roles = append(roles, t)
	}
	return roles
}

// addPlaybook takes in a file, and reports whether it is a playbook. One that only tries a role out is owned, but not followed.
func (p *project) addPlaybook(f file, plays *yaml.Node) bool {
	imported := func(node *yaml.Node) *yaml.Node {
		return cmp.Or(node.Get("import_playbook"), node.Get("ansible.builtin.import_playbook"))
	}
	if !slices.ContainsFunc(plays.Elements(), func(node *yaml.Node) bool { return node.Get("hosts") != nil || imported(node) != nil }) {
		return false
	}
	if isTest(strings.TrimPrefix(f.path, p.dir+"/")) {
		return true
	}
	p.playbooks = append(p.playbooks, f)
	for _, node := range plays.Elements() {
		t := newTask(f, node, playModule)
		p.define(t.vars)
		p.tasks[f.path] = append(p.tasks[f.path], t)
		if name := imported(node); name != nil {
			t.module, t.args = "import_playbook", withFile(name, nil)
			p.refer(f, t.args, toPlaybook)
			continue
		}
		for _, pattern := range listed(node.Get("hosts")) {
			p.targeted.add(pattern.String())
		}
		p.refer(f, node.Get("vars_files"), toVarsFile)
		t.children = slices.Concat(
			p.parseTasks(f, node.Get("pre_tasks")), p.parseRoles(f, node.Get("roles")),
			p.parseTasks(f, node.Get("tasks")), p.parseTasks(f, node.Get("post_tasks")), p.parseTasks(f, node.Get("handlers")),
		)
	}
	return true
}

func listed(node *yaml.Node) []*yaml.Node {
	if node == nil || node.Kind == yaml.List {
		return node.Elements()
	}
	return []*yaml.Node{node}
}

// arguments returns a module's arguments as a map, also if they are written as "a=1 b=2".
func arguments(written, more *yaml.Node) *yaml.Node {
	args := &yaml.Node{Kind: yaml.Map, Entries: slices.Concat(written.Members(), more.Members())}
	for _, word := range splitWords(written.Text()) {
		if name, value, found := word.Cut("="); found {
			args.Entries = append(args.Entries, yaml.Entry{Key: name, Value: &yaml.Node{Kind: yaml.String, Value: unquoted(value), Raw: value}})
		}
	}
	return args
}

// splitWords cuts a text at the white space outside quotes and tags.
func splitWords(text source.Text) (words []source.Text) {
	var quote byte
	start, braces := 0, 0
	for i, c := range []byte(text.String() + " ") {
		switch {
		case c == '{':
			braces++
		case c == '}':
			braces--
		case braces > 0:
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case c == ' ' || c == '\t' || c == '\n':
			if i > start {
				words = append(words, text.Slice(start, i))
			}
			start = i + 1
		}
	}
	return words
}

func unquoted(text source.Text) source.Text {
	if s := text.String(); len(s) >= 2 && s[0] == s[len(s)-1] && (s[0] == '"' || s[0] == '\'') {
		return text.Slice(1, len(s)-1)
	}
	return text
}
