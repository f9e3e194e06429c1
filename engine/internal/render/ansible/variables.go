package ansible

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// definition gives a variable a value in a file.
type definition struct {
	file file
	key  source.Text
	node *yaml.Node
	// subject is the group or host that an inventory writes it for.
	subject string
}

// variables are the definitions of one file or one vars keyword, by name.
type variables map[string]*definition

func newVariables(f file, entries []yaml.Entry) variables {
	if len(entries) == 0 {
		return nil
	}
	all := make(variables, len(entries))
	for _, entry := range entries {
		all[entry.Key.String()] = &definition{file: f, key: entry.Key, node: entry.Value}
	}
	return all
}

// entriesOf returns the variables in a node. Older Ansibles also take a list of maps.
func entriesOf(node *yaml.Node) []yaml.Entry {
	entries := slices.Clip(node.Members())
	for _, item := range node.Elements() {
		entries = append(entries, item.Members()...)
	}
	return entries
}

// define lists some variables among all that the project has.
func (p *project) define(all variables) {
	for name, d := range all {
		p.definitions[name] = append(p.definitions[name], d)
	}
}

func sameValue(a, b *yaml.Node) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Kind == b.Kind && a.String() == b.String() && slices.EqualFunc(a.Items, b.Items, sameValue) &&
		slices.EqualFunc(a.Entries, b.Entries, func(x, y yaml.Entry) bool { return x.Key.String() == y.Key.String() && sameValue(x.Value, y.Value) })
}

func agree(all []*definition) bool {
	return !slices.ContainsFunc(all, func(d *definition) bool { return !sameValue(d.node, all[0].node) })
}

// example is a value that a comment shows for a variable.
type example struct {
	value eval.Value
	at    source.Span
}

// addExamples notes lines such as "# pid_reserved: 1000". Only values that YAML
// misreads once they are pasted are kept: others are too often placeholders.
func (p *project) addExamples(content *source.File) {
	end := 0
	for line := range strings.Lines(content.Content) {
		at := source.Span{File: content, Start: end, End: end + len(line)}
		end = at.End
		comment, commented := strings.CutPrefix(line, "#")
		name, value, _ := strings.Cut(comment, ": ")
		name, value = strings.TrimLeft(name, "# "), strings.Trim(value, "\"' \r\n")
		if !commented || value == "" {
			continue
		}
		switch n, err := strconv.ParseInt(value, 10, 64); {
		case err == nil:
			p.examples[name] = example{eval.NewInt(n, source.Span{}), at}
		case value == "true":
			p.examples[name] = example{eval.NewBool(true, source.Span{}), at}
		case strings.HasSuffix(value, ":") && !strings.Contains(value, " "):
			p.examples[name] = example{eval.Plain(value), at}
		}
	}
}
