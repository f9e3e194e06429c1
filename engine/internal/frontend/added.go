package frontend

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/step"
	"github.com/kubevet/kubevet/engine/internal/syntax/placeholder"
	"github.com/kubevet/kubevet/engine/internal/syntax/skim"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// This file reads what a step adds to a file that is not in view. [step.Step.Added] describes such lines.

// Added checks the flags and fields among the lines. The rest of the file is unknown, so nothing is missing from it.
func (l *List) Added(place model.Place, text source.Text) model.Set {
	r := Reader{List: l}
	r.readAdded(&model.File{Place: place, Text: text, Edited: true})
	return r.Set
}

// readAdded reports whether the lines are about a component.
func (r *Reader) readAdded(file *model.File) bool {
	kept := len(r.Set.Files)
	if slices.ContainsFunc(r.frontEnds, func(f *FrontEnd) bool { return f.ReadAdded != nil && f.ReadAdded(r, file) }) {
		return len(r.Set.Files) > kept
	}
	// Anywhere else, only a text that says by itself what it is can be read.
	content := file.Text.String()
	h := Skim(content)
	if source.StartsWithHole(content) || r.formatOf(file) == model.Documents && ((h.Kind == "") != (h.APIVersion == "") || !r.ShowsConfiguration(content)) {
		return false
	}
	file.Text = AmongOtherLines(file.Text)
	return r.read(file)
}

// AmongOtherLines puts unknown lines before and after a text.
func AmongOtherLines(text source.Text) source.Text {
	gap := step.OtherLines(text.Slice(0, 0).Span())
	if !strings.HasSuffix(text.String(), "\n") {
		text = source.Concat(text, source.Plain("\n"))
	}
	return source.Concat(gap, text, gap)
}

// AfterHoles returns an added line without the holes and blanks that it starts with, and whether it had such a hole.
func AfterHoles(line source.Text) (rest source.Text, hadHole bool) {
	for rest = line.TrimSpace(); source.StartsWithHole(rest.String()); hadHole = true {
		_, end := source.FindHole(rest.String())
		if end < 0 {
			break
		}
		rest = rest.From(end).TrimSpace()
	}
	return rest, hadHole
}

// IsAddedFlag reports whether a word is a flag that surely reaches a component. A step that only changes a flag's
// value does nothing to a file that lacks the flag, so such a flag counts only if every release has it.
func IsAddedFlag(component catalog.Component, word source.Text) bool {
	name, _, _ := word.Cut("=")
	flag, isFlag := strings.CutPrefix(name.String(), "--")
	if !isFlag || !name.Span().IsZero() {
		return isFlag
	}
	_, first := catalog.Flags(component, component.Minors().From)[flag]
	_, last := catalog.Flags(component, component.Minors().To)[flag]
	return first && last
}

// AddedFields returns those of the added lines that surely are top-level fields of a YAML document, with the lines
// below them, or empty text. A key whose depth is not known, or that the step only repeats, counts if isField knows it.
func AddedFields(text source.Text, isField func(key string) bool) source.Text {
	var keys []string
	fields := map[string][]source.Text{}
	current := ""
	for _, line := range text.Split("\n") {
		rest, hadHole := AfterHoles(line)
		key, _, isKey := skim.KeyOf(rest.String())
		switch s := line.String(); {
		case rest.Len() == 0 && !source.StartsWithHole(s) || strings.HasPrefix(s, " ") || strings.HasPrefix(s, "- ") || strings.HasPrefix(s, "#"):
			fields[current] = append(fields[current], line, source.Plain("\n"))
		case isKey && key != "apiVersion" && key != "kind" && (isField(key) || !hadHole && !rest.Slice(0, 1).Span().IsZero()):
			if current = key; fields[key] == nil {
				keys = append(keys, key)
			}
			fields[key] = []source.Text{rest, source.Plain("\n")}
		default:
			current = ""
		}
	}
	var kept []source.Text
	for _, key := range keys {
		field := source.Concat(fields[key]...)
		// What does not parse by itself may go on in the lines that are not known.
		if _, err := yaml.ParseDocument(new(placeholder.Replacer).Replace(field, placeholder.Data)); err == nil {
			kept = append(kept, field)
		}
	}
	if len(kept) == 0 {
		return source.Text{}
	}
	return AmongOtherLines(source.Concat(kept...))
}
