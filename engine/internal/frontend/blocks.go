package frontend

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/placeholder"
	"github.com/kubevet/kubevet/engine/internal/syntax/skim"
)

// This file cuts the blocks of a template out of the documents whose shape has [Shape.Bears].

// cutBlocks does so in each document whose blocks all hold whole entries, or lie within one line.
func (d *Documents) cutBlocks() {
	if count, _ := placeholder.ControlFlow(d.File.Text); count == 0 {
		return
	}
	var cut source.Builder
	rest := d.File.Text
	for _, part := range d.File.Reader.Split(rest) {
		start := strings.Index(rest.String(), part.String())
		if bears := d.ShapeOf(Skim(part.String())).Bears; start >= 0 && bears != nil && d.shapedByTemplate(part) {
			cut.Write(rest.Slice(0, start))
			cut.Write(d.withoutEntryBlocks(part, bears))
			rest = rest.From(start + part.Len())
		}
	}
	d.File.Text = source.Concat(cut.Text(), rest)
}

// withoutEntryBlocks leaves a hole for each block that bears on a component, and reports it. If any block cannot be cut, none is.
func (d *Documents) withoutEntryBlocks(part source.Text, bears func(keys []string) bool) source.Text {
	text := part.String()
	blocks, paired := placeholder.Blocks(text)
	if !paired {
		return part
	}
	var kept source.Builder
	var above keyPath
	var hidden source.Span
	done := 0
	for _, block := range blocks {
		kept.Write(part.Slice(done, block.Start))
		above.pass(text[done:block.Start])
		done = block.End
		body, opener := text[block.Start:block.End], part.Slice(block.Start, block.Start+1).Span()
		if !strings.Contains(body, "\n") {
			if kept.Write(source.Hole("block", opener)); bears(above.keys) {
				hidden = hidden.Or(opener)
			}
			continue
		}
		margin, paths := above.entriesIn(body)
		lineStart := strings.LastIndexByte(text[:block.Start], '\n') + 1
		after, following, _ := strings.Cut(text[block.End:], "\n")
		if !isBlank(text[lineStart:block.Start]) || !isBlank(after) || margin > 0 && depthOfFirst(following) > margin {
			return part
		}
		if slices.ContainsFunc(paths, bears) || d.ShowsConfiguration(body) {
			hidden = hidden.Or(opener)
			kept.Write(source.Concat(source.Plain("\n"+strings.Repeat(" ", (margin-1)/2)), source.Hole("block", opener)))
		}
	}
	if !hidden.IsZero() {
		d.NoteControlFlow(hidden)
	}
	return source.Concat(kept.Text(), part.From(done))
}

// isBlank reports whether a line has nothing but holes and white space.
func isBlank(line string) bool {
	return strings.TrimSpace(strings.Join(source.Literals(line), "")) == ""
}

// depthOf orders lines by how they nest, from 1. A list need not be indented under its key.
func depthOf(line string) int {
	content := strings.TrimLeft(line, " ")
	if strings.HasPrefix(content, "- ") {
		return 2*(len(line)-len(content)) + 2
	}
	return 2*(len(line)-len(content)) + 1
}

func depthOfFirst(text string) int {
	for line := range skim.ContentLines(text) {
		if !isBlank(line) {
			return depthOf(line)
		}
	}
	return 0
}

// keyPath is the keys that a line of YAML stands under, by its indentation.
type keyPath struct {
	keys   []string
	depths []int
}

func (p *keyPath) pass(text string) {
	for line := range skim.ContentLines(text) {
		if !isBlank(line) {
			p.enter(line)
		}
	}
}

func (p *keyPath) enter(line string) {
	depth := depthOf(line)
	outer, _ := slices.BinarySearch(p.depths, depth)
	p.keys, p.depths = p.keys[:outer], p.depths[:outer]
	if key, _, isKey := skim.KeyOf(line); isKey && depth%2 == 1 {
		p.keys, p.depths = append(p.keys, key), append(p.depths, depth)
	}
}

// entriesIn returns the depth of the least indented lines of a block, and the path of each of its lines that is no deeper than those before it.
func (p *keyPath) entriesIn(body string) (margin int, paths [][]string) {
	inside := keyPath{slices.Clone(p.keys), slices.Clone(p.depths)}
	for line := range skim.ContentLines(body) {
		if !isBlank(line) && (margin == 0 || depthOf(line) <= margin) {
			margin = depthOf(line)
			inside.enter(line)
			paths = append(paths, slices.Clone(inside.keys))
		}
	}
	if margin == 0 {
		// Its lines are expressions, which may give anything.
		return 1, [][]string{p.keys}
	}
	return margin, paths
}
