package ansible

import (
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/jinja"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// task is a task, a block or a play.
type task struct {
	file   file
	node   *yaml.Node
	span   source.Span
	parent *task
	// play is set for a play.
	play   *play
	module string
	args   *yaml.Node
}

// fact is a variable that a set_fact task sets.
type fact struct {
	task *task
	node *yaml.Node
}

// printsVersion reports whether a task's output is the bare version of Kubernetes on the machine.
func (t *task) printsVersion() bool {
	written := t.node.Raw.String()
	return strings.Contains(written, "kubeadm version") && strings.Contains(written, "short") && !strings.Contains(written, "|")
}

func (p *project) addTasks(f file, tasks *yaml.Node, parent *task) {
	for _, node := range tasks.Elements() {
		t := &task{file: f, node: node, span: node.Span(), parent: parent}
		for _, entry := range node.Members() {
			switch key := entry.Key.String(); key[strings.LastIndexByte(key, '.')+1:] {
			case "block", "rescue", "always":
				p.addTasks(f, entry.Value, t)
			case "register":
				p.registered[entry.Value.String()] = t
			case "include_role", "import_role":
				args := arguments(entry.Value, nil)
				p.addCall(t, args.Get("name").String(), args.Get("tasks_from").String())
			case "template", "copy", "lineinfile", "blockinfile":
				t.module, t.args = key[strings.LastIndexByte(key, '.')+1:], arguments(entry.Value, node.Get("args"))
				p.writers = append(p.writers, t)
			case "shell", "command", "raw":
				t.module, t.args = key[strings.LastIndexByte(key, '.')+1:], yaml.Nest(commandOf(entry.Value, node.Get("args")), "cmd")
				p.writers = append(p.writers, t)
			case "set_fact":
				for _, assigned := range arguments(entry.Value, nil).Members() {
					p.facts[assigned.Key.String()] = append(p.facts[assigned.Key.String()], fact{t, assigned.Value})
				}
			case "include_vars":
				p.referByTask(t, entry.Value, toIncludedVars)
			case "include", "include_tasks", "import_tasks":
				kind := toIncludedTasks
				if strings.HasSuffix(key, "import_tasks") {
					kind = toImportedTasks
				}
				p.referByTask(t, entry.Value, kind)
				name := entry.Value.Get("file").String()
				if words := splitWords(entry.Value.Text()); len(words) > 0 {
					name = words[0].String()
				}
				if included, ok := p.locate(name, f.path, "tasks"); ok {
					p.includers[included] = append(p.includers[included], t)
				}
			}
		}
	}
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

// ancestry returns the task with the includes and blocks around it, outermost
// first. certain is false if its file is reached in a way that is not followed.
func (p *project) ancestry(t *task) (chain []*task, certain bool) {
	for !slices.Contains(chain, t) {
		chain = slices.Insert(chain, 0, t)
		includers := p.includers[t.file.path]
		switch {
		case t.parent != nil:
			t = t.parent
		case len(includers) == 1:
			t = includers[0]
		default:
			return chain, t.file.part == playbook || strings.HasPrefix(path.Base(t.file.path), "main.")
		}
	}
	return chain, false
}

// couldUse reports whether a template task's source could be the file.
func (t *task) couldUse(f file) bool {
	src := t.args.Get("src").String()
	if t.module != "template" || src == "" || t.file.owner != f.owner && t.file.part != playbook {
		return false
	}
	return slices.ContainsFunc(patterns(src), func(pattern string) bool { return source.CouldEqual(path.Base(pattern), path.Base(f.path)) })
}

// patterns returns the names that a source can give: one for each stretch between its statements, with a hole for each expression.
func patterns(src string) (names []string) {
	for stretch := range strings.SplitSeq(src, "%}") {
		stretch, _, _ = strings.Cut(stretch, "{%")
		var pattern strings.Builder
		for rest, found := strings.TrimSpace(stretch), true; found; {
			var literal string
			if literal, rest, found = strings.Cut(rest, "{{"); found {
				literal += source.Hole("", source.Span{}).String()
				_, rest, _ = strings.Cut(rest, "}}")
			}
			pattern.WriteString(literal)
		}
		names = append(names, pattern.String())
	}
	return names
}

// matters reports whether a task may write a file of a component.
func (p *project) matters(t *task) bool {
	src := t.args.Get("src").String()
	switch {
	case runsCommand(t.module):
		return p.tree.Signs().ShowsCommand(rawText(t.args.Get("cmd")) + rawText(t.node.Get("environment")))
	case t.module == "template" && jinja.HasTags(src):
		return slices.ContainsFunc(p.templates, t.couldUse) || p.namesComponent(t)
	case t.module == "template":
		found, ok := p.locate(src, t.file.path, "templates")
		return ok && (p.configures(found) || p.namesComponent(t))
	case t.module != "copy":
		return strings.Contains(t.args.Get("line").String()+t.args.Get("block").String(), "KUBELET_")
	case src == "":
		content := t.args.Get("content")
		return content != nil && (p.namesComponent(t) || p.mentionsKubernetes(t.node.Raw.String()) && p.mayHoldSettings(content))
	case jinja.HasTags(src):
		return t.args.Get("remote_src") == nil && p.mentionsKubernetes(t.node.Raw.String())
	}
	found, ok := p.locate(src, t.file.path, "files")
	return ok && p.configures(found)
}

// mayHoldSettings reports whether a content argument may configure a component, itself or through a variable.
func (p *project) mayHoldSettings(content *yaml.Node) bool {
	written := content.Raw.String()
	return p.tree.Signs().MayConfigure(written) || jinja.HasTags(written) && !strings.Contains(written, "b64decode")
}

// namesComponent reports whether a task says that its file is for a component, though the template itself may not.
func (p *project) namesComponent(t *task) bool {
	dest := t.args.Get("dest").String()
	return p.tree.Signs().NamesComponent(dest) || strings.Contains(dest, "/kubelet/") || strings.Contains(dest, "/kubelet.")
}

func (p *project) mentionsKubernetes(s string) bool {
	return p.tree.Signs().Mentions(s) || strings.Contains(s, "kube") || strings.Contains(s, "k8s")
}
