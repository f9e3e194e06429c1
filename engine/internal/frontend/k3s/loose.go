package k3s

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/shell"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// This file finds options that are written apart from any command that could be followed.

// asLoose marks a start that is made of such options, which may never reach a node.
func asLoose(start *model.Launch, why string) {
	start.Extent, start.Why = model.Part, why
	start.Dormant, start.Conditional = true, true
}

// addUnplaced checks the lists of flags that reach no start, as when a branch adds one to a variable.
func (r *scriptReader) addUnplaced(script shell.Script) {
	placed := map[source.Span]bool{}
	for _, start := range r.starts {
		for _, arg := range start.Args {
			placed[arg.Slice(0, min(arg.Len(), len("--"))).Span()] = true
		}
	}
	last := map[string]int{}
	for i, a := range script.Assignments {
		last[a.Name.String()] = i
	}
	var lines [][]source.Text
	for i, a := range script.Assignments {
		words := optionWords(a.Value)
		if end := len(words) - 1; end >= 0 && last[a.Name.String()] > i {
			// A later assignment may go on with the last word.
			words[end] = source.Concat(words[end], source.Hole(a.Name.String(), source.Span{}))
		}
		lines = append(lines, words)
	}
	for _, call := range script.Calls {
		if !slices.Contains([]string{"echo", "printf", "grep", "sed"}, call.Words[0].String()) {
			lines = append(lines, call.Words)
		}
	}
	product := cmp.Or(productNamedIn(r.Outer.Text.String()), k3s)
	for _, words := range lines {
		if lists := argListsAmong(words, placed); len(lists) > 0 {
			asLoose(r.start(product, lists[0], anyRole, lists), "the script's command for it could not be followed")
		}
	}
}

// readLoose checks the lists of flags in the values of a map, whatever their keys are called.
func readLoose(d *frontend.Documents, node *yaml.Node) (found bool) {
	for _, entry := range node.Members() {
		if slices.Contains(variableNames, entry.Key.String()) {
			continue
		}
		var words []source.Text
		for _, item := range append([]*yaml.Node{entry.Value}, entry.Value.Elements()...) {
			if text := item.Text(); len(words) > 0 && isArgList(strings.TrimPrefix(words[len(words)-1].String(), "--")) {
				words = append(words, text)
			} else if strings.Contains(text.String(), "-arg") {
				words = append(words, optionWords(text)...)
			}
		}
		if lists := argListsAmong(words, map[source.Span]bool{}); len(lists) > 0 {
			start := newStart(cmp.Or(productNamedIn(d.File.Path+entry.Key.String()), k3s), d.File, entry.Key.Span(), anyRole, lists...)
			asLoose(start, "the command that gets "+entry.Key.String()+" is not in the tree")
			found = keep(d.Reader, start)
		}
	}
	return found
}

// optionWords splits a text into words if it is made of options, and is no sentence or whole command.
func optionWords(text source.Text) []source.Text {
	words := shell.Words(text)
	if len(words) == 0 || strings.Contains(text.String(), "; ") || strings.Contains(text.String(), "&&") {
		return nil
	}
	if first := words[0].String(); !strings.HasPrefix(first, "-") && !source.StartsWithHole(first) && roleOf(first) == anyRole {
		return nil
	}
	return words
}

// argListsAmong returns the options among some words that list a flag with its value. It leaves out those at places that are seen, and adds to those.
func argListsAmong(words []source.Text, seen map[source.Span]bool) (lists []source.Text) {
	for i, word := range words {
		key, item, attached := strings.Cut(word.String(), "=")
		if !attached && i+1 < len(words) {
			item = words[i+1].String()
		}
		if !strings.HasPrefix(key, "--") || !isArgList(key[len("--"):]) || !strings.Contains(item, "=") || seen[word.Slice(0, len("--")).Span()] {
			continue
		}
		seen[word.Slice(0, len("--")).Span()] = true
		switch {
		case !attached:
			lists = append(lists, word, words[i+1])
		case i > 0 && words[i-1].String() == "--k3s-arg":
			word, _, _ = word.Cut("@")
			fallthrough
		default:
			lists = append(lists, word)
		}
	}
	return lists
}

// startsInEnvFiles returns a start for each file of variables that is meant for the installer.
func startsInEnvFiles(files []*model.File) (starts []*model.Launch) {
	for _, file := range files {
		if file.Format != model.Env || !strings.Contains(file.Text.String(), "INSTALL_K3S_EXEC=") {
			continue
		}
		for _, a := range shell.Read(file.Text, nil).Assignments {
			if a.Name.String() == "INSTALL_K3S_EXEC" {
				starts = append(starts, inPart(newStart(k3s, file, a.Name.Span(), anyRole, shell.Words(a.Value)...), "the installer may be given more arguments"))
			}
		}
	}
	return starts
}
