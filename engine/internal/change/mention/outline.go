package mention

import (
	"iter"
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/outline"
)

// line is a line of a file without its comment.
type line struct {
	source.Span
	// outer are the lines that it is indented under, the outermost first.
	outer []source.Span
}

// linesOf yields the lines that hold more than a comment.
func linesOf(file *source.File) iter.Seq[line] {
	return func(yield func(line) bool) {
		var outer []source.Span
		for l := range outline.Lines(file.Text()) {
			outer = outer[:0]
			for _, text := range l.Outer {
				outer = append(outer, text.Span())
			}
			if !yield(line{l.Span(), outer}) {
				return
			}
		}
	}
}

// lines remembers a file's outline, for the files that are asked about again and again.
func (x *Index) lines(file *source.File) []line {
	return x.outlines.Get(file, func() (lines []line) {
		for l := range linesOf(file) {
			lines = append(lines, line{l.Span, slices.Clone(l.outer)})
		}
		return lines
	})
}

// enclosingLines returns the lines that a place is indented under, and then its own line up to the place.
func (x *Index) enclosingLines(place source.Span) []source.Span {
	lines := x.lines(place.File)
	at := sort.Search(len(lines), func(i int) bool { return place.Start <= lines[i].End })
	if at == len(lines) {
		return nil
	}
	own := lines[at].Span
	own.End = max(own.Start, place.Start)
	return append(slices.Clip(lines[at].outer), own)
}

var (
	definedName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\w+)["']?[ \t]*(?::(?:[ \t]|$)|\+?=>?)`) })
	anchorName  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[:,\[{-][ \t]*&([\w.-]+)`) })
)

// Definitions returns the keys and variables whose values a place lies in, the innermost first.
func (x *Index) Definitions(place source.Span) []string {
	var names []string
	for _, l := range x.enclosingLines(place) {
		line, _ := l.File.Position(l.Start)
		for _, name := range x.defined.Get(l.File.Line(line), func() []source.Span { return definedOn(l.File.Line(line)) }) {
			if name.End <= l.End {
				names = append(names, name.String())
			}
		}
	}
	slices.Reverse(names)
	return names
}

func definedOn(l source.Span) []source.Span {
	var names []source.Span
	text := l.String()
	for _, match := range definedName().FindAllStringSubmatchIndex(text, -1) {
		if match[2] == 0 || text[match[2]-1] != '-' { // the end of a flag's name
			names = append(names, source.Span{File: l.File, Start: l.Start + match[2], End: l.Start + match[3]})
		}
	}
	return names
}

// Aliases returns the YAML aliases that repeat what stands at a place.
func (x *Index) Aliases(place source.Span) []source.Span {
	if !strings.Contains(place.File.Content[:place.Start], "&") || !strings.Contains(place.File.Content[place.Start:], "*") {
		return nil
	}
	var aliases []source.Span
	for places := []source.Span{place}; len(places) > 0; places = places[1:] {
		for _, l := range x.enclosingLines(places[0]) {
			for _, match := range anchorName().FindAllStringSubmatch(l.String(), -1) {
				for _, alias := range x.occurrences(place.File, "*"+match[1]) {
					if !slices.Contains(aliases, alias) {
						aliases, places = append(aliases, alias), append(places, alias)
					}
				}
			}
		}
	}
	return aliases
}

// occurrences finds a name outside comments, where it is not a part of a longer one.
func (x *Index) occurrences(file *source.File, name string) []source.Span {
	return slices.Clone(x.names.Get(nameIn{file, name}, func() []source.Span { return findName(file, name) }))
}

type nameIn struct {
	file *source.File
	name string
}

func findName(file *source.File, name string) []source.Span {
	var found []source.Span
	for l := range linesOf(file) {
		for at := l.Start; ; {
			next := strings.Index(file.Content[at:l.End], name)
			if next < 0 {
				break
			}
			start := at + next
			at = start + len(name)
			if (start == l.Start || !inName(name[0]) || !inName(file.Content[start-1])) && (at == l.End || !inName(file.Content[at])) {
				found = append(found, source.Span{File: file, Start: start, End: at})
			}
		}
	}
	return found
}

func inName(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}
