package step

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// lineInFile is Ansible's lineinfile with state=present.
type lineInFile struct {
	line source.Text
	// finder is nil if the task has neither regexp nor search_string.
	finder *pattern
	// template is the line, if it may refer to the groups of the match.
	template   replacement
	position   position
	firstMatch bool
}

func newLineInFile(a *arguments) edit {
	line, hasLine := a.text("line", "value")
	var finder *pattern
	if expression, given := a.text("regexp", "regex"); given {
		finder = python(expression.String(), "")
	} else if sought, given := a.text("search_string"); given {
		finder = literal(sought.String())
	}
	if !a.present() {
		if finder == nil && !hasLine {
			return nil
		}
		return lineAbsent{line: line, finder: finder}
	}
	position, valid := a.position()
	if after, _ := a.text("insertafter"); after.String() == "BOF" {
		position.anchor, position.before = nil, true
	}
	l := lineInFile{line: line, finder: finder, position: position, firstMatch: a.flag("firstmatch", false)}
	backrefs := a.flag("backrefs", false)
	if !valid || !hasLine || backrefs && finder == nil {
		return nil
	}
	if backrefs {
		if l.template, valid = pythonReplacement(line, finder); !valid {
			return unfollowed{}
		}
	}
	return l
}

func (l lineInFile) apply(before source.Text) (source.Text, bool) {
	lines := linesOf(withUnixLines(before))
	found, m := l.find(lines)
	switch {
	case found >= 0 && l.finder.loose:
		after := blurLines(lines, l.finder.matches)
		if l.template == nil {
			after = source.Concat(terminated(after), OtherLines(l.line.Span()))
		}
		return after, true
	case found >= 0 && l.template != nil:
		var b source.Builder
		l.template.expand(&b, lines[found], m)
		lines[found] = terminated(b.Text())
	case found >= 0:
		lines[found] = terminated(l.line)
	default:
		return l.insert(lines), true
	}
	return source.Concat(lines...), true
}

// find returns the index of the line to replace, or -1.
func (l lineInFile) find(lines []source.Text) (index int, m match) {
	index = -1
	for i := 0; l.finder != nil && i < len(lines) && (index < 0 || !l.firstMatch); i++ {
		if found := l.finder.find(lines[i].String(), 1); len(found) > 0 {
			index, m = i, found[0]
		}
	}
	return index, m
}

// insert adds the line, unless the file has it.
func (l lineInFile) insert(lines []source.Text) source.Text {
	same, at := -1, -1
	for i := 0; i < len(lines) && (at < 0 || !l.firstMatch); i++ {
		if isLine(lines[i], l.line) {
			same = i
		} else if l.position.anchor != nil && l.position.anchor.matches(lines[i]) {
			at = i
		}
	}
	added := source.Concat(l.line, newline)
	switch {
	case same >= 0:
		lines[same] = terminated(lines[same])
	case l.template != nil:
	case l.position.isLoose(lines):
		return l.position.unknownBeside(lines, l.line)
	case l.position.anchor == nil && l.position.before:
		lines = slices.Insert(lines, 0, added)
	case at < 0:
		if n := len(lines); n > 0 {
			lines[n-1] = terminated(lines[n-1])
		}
		lines = append(lines, added)
	case l.position.before:
		lines = slices.Insert(lines, at, added)
	case at+1 == len(lines) || !isLine(lines[at+1], l.line):
		// Ansible adds no line end to a last line here, and joins the two.
		lines = slices.Insert(lines, at+1, added)
	}
	return source.Concat(lines...)
}

func (l lineInFile) added() source.Text {
	if l.template != nil {
		return l.template.added(l.finder, true)
	}
	return l.position.added(l.line)
}

// lineAbsent is Ansible's lineinfile with state=absent.
type lineAbsent struct {
	line   source.Text
	finder *pattern
}

func (l lineAbsent) apply(before source.Text) (source.Text, bool) {
	lines := linesOf(withUnixLines(before))
	switch {
	case l.finder != nil && l.finder.loose:
		return blurLines(lines, l.finder.matches), true
	case l.finder != nil:
		return source.Concat(slices.DeleteFunc(lines, l.finder.matches)...), true
	}
	lines = slices.DeleteFunc(lines, func(line source.Text) bool { return isLine(line, l.line) })
	return blurLines(lines, func(line source.Text) bool {
		return source.CouldEqual(l.line.String(), chomped(line).String()) || source.CouldEqual(chomped(line).String(), l.line.String())
	}), true
}

func (lineAbsent) added() source.Text { return source.Text{} }

func isLine(line, content source.Text) bool {
	return strings.TrimRight(line.String(), "\r\n") == content.String()
}

// blurLines joins lines, of which those that a step may touch become unknown.
func blurLines(lines []source.Text, touches func(source.Text) bool) source.Text {
	var b source.Builder
	for _, line := range lines {
		if touches(line) {
			line = blurLine(line)
		}
		b.Write(line)
	}
	return settle(b.Text())
}
