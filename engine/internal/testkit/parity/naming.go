package parity

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// namedBy reports whether an error is about a setting that the trial changes: its message has the
// setting's name, or its place is the setting. An object that the change adds to hold its field is a part of it.
func (t Trial) namedBy(e Error) bool {
	return slices.ContainsFunc(t.changes, func(c change) bool {
		word := regexp.MustCompile(`(^|[^\w-])(` + strings.Join(t.spellings(c.name), "|") + `)($|[^\w-])`)
		return word.MatchString(e.Message) || t.standsAt(c, e.Path, e.Line)
	})
}

// spellings gives patterns for a setting's names. A flag may go by the field that holds the same setting, and may
// lack its dashes unless it would then be a word of any sentence.
func (t Trial) spellings(name string) []string {
	names := []string{regexp.QuoteMeta(name)}
	if bare, isFlag := strings.CutPrefix(name, "--"); isFlag {
		if strings.Contains(bare, "-") {
			names = append(names, regexp.QuoteMeta(bare))
		}
		if field := flagsOf(t.Component, t.Release)[bare].Field; field != strings.ToLower(field) {
			names = append(names, regexp.QuoteMeta(field))
		}
	}
	return names
}

// standsAt reports whether a line of the trial's tree holds what a change wrote.
func (t Trial) standsAt(c change, path string, line int) bool {
	text := t.Tree()[path]
	if c.file != "" {
		first, last := linesOf(text, c.path[:len(c.path)-c.made])
		return c.value != nil && path == treePath(c.file) && first <= line && line <= last
	}
	lines := strings.Split(text, "\n")
	if line < 1 || line > len(lines) {
		return false
	}
	// A unit doubles the percent sign.
	written := strings.ReplaceAll(lines[line-1], "%%", "%")
	return c.arg != "" && strings.Contains(written, strconv.Quote(c.arg)) || c.variable != "" && strings.Contains(written, c.name)
}

// linesOf gives the first and last line of a field with its key, or zeros if the text lacks it.
func linesOf(text string, path []any) (first, last int) {
	node, decoder := &yaml.Node{Kind: yaml.SequenceNode}, yaml.NewDecoder(strings.NewReader(text))
	for {
		var document yaml.Node
		if decoder.Decode(&document) != nil {
			break
		}
		node.Content = append(node.Content, document.Content...)
	}
	for _, step := range path {
		if first, node = child(node, step); node == nil {
			return 0, 0
		}
	}
	for len(node.Content) > 0 {
		node = node.Content[len(node.Content)-1]
	}
	return first, node.Line
}

// child gives the value at a key or index, and the line on which its entry starts.
func child(node *yaml.Node, step any) (int, *yaml.Node) {
	for i, entry := range node.Content {
		switch {
		case node.Kind == yaml.SequenceNode && step == i:
			return entry.Line, entry
		case node.Kind == yaml.MappingNode && i%2 == 0 && step == entry.Value:
			return entry.Line, node.Content[i+1]
		}
	}
	return 0, nil
}
