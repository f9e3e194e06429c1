package step

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/placeholder"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// This file finds steps in a file of any language, where the order in which they run is not known.

// signs are texts of which each step in a shell text has one, unless it only writes a file anew.
var signs = []string{"sed ", "sed'", "yq ", "yq'", "jq ", "perl -", "inplace ", "tee -a", "tee --a", ">>"}

// MayEdit reports whether a text may hold a step that builds on what a file holds.
func MayEdit(text string) bool {
	return slices.ContainsFunc(signs, func(sign string) bool {
		for rest := text; ; {
			before, after, found := strings.Cut(rest, sign)
			// Many words end as sed does.
			if !found || before == "" || !isWordByte(before[len(before)-1]) || !isWordByte(sign[0]) {
				return found
			}
			rest = after
		}
	})
}

// MayHoldCommands reports whether a file of source code or prose is of a sort in which people keep the commands that set up a machine.
func MayHoldCommands(name string) bool {
	stem, _, _ := strings.Cut(path.Base(name), ".")
	return slices.Contains([]string{".tf", ".hcl", ".mk", ".py"}, path.Ext(name)) ||
		slices.Contains([]string{"Makefile", "Dockerfile", "Containerfile", "Vagrantfile", "Jenkinsfile", "README"}, stem)
}

// InFile returns the steps of a script, or those that another file has in its lines, strings and tasks.
func InFile(file *source.File) (steps []Step) {
	if interpreter, _, _ := strings.Cut(file.Content, "\n"); strings.HasPrefix(interpreter, "#!") && strings.Contains(interpreter, "sh") || path.Ext(file.Path) == ".sh" {
		return InScript(file.Text())
	}
	text, start, end := file.Text(), 0, 0
	for line := range strings.Lines(file.Content) {
		if end += len(line); strings.HasSuffix(strings.TrimRight(line, "\r\n"), `\`) {
			continue
		}
		if joined := text.Slice(start, end).TrimSpace(); MayEdit(joined.String()) && !strings.HasPrefix(joined.String(), "#") {
			steps = append(steps, InScript(commandIn(joined))...)
		}
		start = end
	}
	if !MayHoldTasks(file.Content) && (len(steps) == 0 || !strings.Contains(file.Content, "dest:")) {
		return steps
	}
	var writes []Step
	documents, _ := yaml.Parse(text) // any other file has no tasks
	for _, document := range documents {
		eachEntry(document, func(key string, _, value *yaml.Node) {
			arg := unevaluated(value)
			if s, isStep := FromModule(key, arg, value.Span()); isStep {
				steps = append(steps, s)
			} else if dest, given := arg("dest"); given && (key == "copy" || key == "template") {
				src, _ := arg("src")
				writes = append(writes, stream{file: src}.into(dest, false))
			}
		})
	}
	return append(writes, steps...)
}

// MayHoldTasks reports whether a text may have a task of one of the modules.
func MayHoldTasks(text string) bool {
	return strings.Contains(text, "infile:") || strings.Contains(text, "replace:") || strings.Contains(text, "ini_file:")
}

// unevaluated gives a task's arguments with a hole for each template expression.
func unevaluated(args *yaml.Node) func(name string) (source.Text, bool) {
	return func(name string) (source.Text, bool) {
		value := args.Get(name).Text()
		if strings.Contains(value.String(), "{{") {
			value = new(placeholder.Replacer).Replace(value, placeholder.Shell)
		}
		return value, args.Get(name) != nil
	}
}

// eachEntry visits the entries of all maps below a node. A key comes without the name of a collection.
func eachEntry(node *yaml.Node, visit func(key string, parent, value *yaml.Node)) {
	for _, entry := range node.Members() {
		key := entry.Key.String()
		visit(key[strings.LastIndexByte(key, '.')+1:], node, entry.Value)
		eachEntry(entry.Value, visit)
	}
	for _, item := range node.Elements() {
		eachEntry(item, visit)
	}
}

var (
	commandStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(sed|yq|jq|perl|echo|printf|cat|tee) `) })
	heredocStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<<-? *\\?['"]?\w+\\?['"]?`) })
)

// commandIn returns the shell text that a line of another language holds, without the quotes of that language.
func commandIn(line source.Text) source.Text {
	var placeholders placeholder.Replacer
	line = placeholders.Replace(line, placeholder.Shell)
	at := commandStart().FindStringIndex(line.String())
	if at == nil {
		return source.Text{}
	}
	before, text := line.String()[:at[0]], line.From(at[0])
	switch {
	case strings.Count(before, `"`)%2 == 1:
		var b source.Builder
		c := cursor{rest: text}
		for b.Write(c.until(`"\`)); c.peek() == '\\'; b.Write(c.until(`"\`)) {
			if escape := c.next(2); escape.String() == `\"` || escape.String() == `\\` {
				b.Write(escape.From(1))
			} else {
				b.Write(escape)
			}
		}
		text = b.Text()
	case strings.Count(before, "'")%2 == 1:
		text = source.Join(text.Slice(0, max(0, strings.LastIndexByte(text.String(), '\''))).Split("''"), "'")
	}
	if heredoc := heredocStart().FindStringIndex(text.String()); heredoc != nil {
		text = source.Concat(text.Slice(0, heredoc[0]), text.From(heredoc[1]))
	}
	return placeholders.Restore(text)
}

// OnOtherFiles returns those of a script's steps that edit a file which the script has not written itself. An edit of
// a copy counts as one of the original. Each is conditional, as it is not known when, or for which machine, it runs.
func OnOtherFiles(steps []Step) (edits []Step) {
	// origins has each path that the script writes, with the file that it is a copy of, if it is one.
	origins := map[string]source.Text{}
	originOf := func(file source.Text) source.Text {
		if origin, written := origins[path.Clean(file.String())]; written {
			return origin
		}
		return file
	}
	for _, s := range steps {
		edited := originOf(s.Path)
		if s.Overwrites {
			if edited = s.From; edited.Len() > 0 {
				edited = originOf(s.From)
			}
			origins[path.Clean(s.Path.String())] = edited
		}
		if filters, copies := s.edit.(chain); edited.Len() > 0 && (!copies || len(filters) > 0) {
			edits = append(edits, Step{Path: edited, Span: s.Span, Conditional: true, edit: s.edit})
		}
	}
	return edits
}

// Places returns where a file has the text of a step that edits: each task of a module, and each program for sed or yq.
// It prefers too much to too little.
func Places(file *source.File) (places []source.Span) {
	for _, s := range InFile(file) {
		if _, writes := s.edit.(write); !writes && s.From.Len() == 0 {
			places = append(places, s.Span)
		}
	}
	at := 0
	for line := range strings.Lines(file.Content) {
		if at += len(line); editorCall().MatchString(line) {
			places = append(places, source.Span{File: file, Start: at - len(line), End: at - 1})
		}
	}
	if len(places) == 0 && !MayHoldTasks(file.Content) {
		return nil
	}
	documents, _ := yaml.Parse(file.Text()) // any other file has no tasks
	for _, document := range documents {
		eachEntry(document, func(key string, task, value *yaml.Node) {
			// A folded scalar has a program on other lines than its name.
			if IsModule(key) || !strings.Contains(value.String(), "<<") && editorCall().MatchString(value.String()) {
				places = append(places, task.Span())
			}
		})
	}
	return places
}

var editorCall = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[^#]*\b(sed|yq|jq) +[-'"e]`) })
