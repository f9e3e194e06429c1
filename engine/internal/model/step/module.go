package step

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// modules holds a reader for each of Ansible's modules that edit a file. It returns nil for a task that Ansible refuses.
var modules = map[string]func(*arguments) edit{
	"lineinfile":  newLineInFile,
	"blockinfile": newBlockInFile,
	"replace":     newReplace,
	"ini_file":    newIniFile,
}

// IsModule reports whether [FromModule] knows one of Ansible's modules, named without its collection.
func IsModule(module string) bool { return modules[module] != nil }

// FromModule returns the step of an Ansible task. arg gives a parameter's value as text, and reports false if the task
// has none or omits it. The result is false for another module, and for a task that Ansible refuses.
func FromModule(module string, arg func(name string) (source.Text, bool), at source.Span) (Step, bool) {
	if !IsModule(module) {
		return Step{}, false
	}
	a := &arguments{arg: arg}
	path, named := a.text("path", "dest", "destfile", "name")
	edit := modules[module](a)
	if !named || edit == nil {
		return Step{}, false
	}
	if a.unknown {
		edit = perhaps{edit}
	}
	return Step{Path: path, Span: at, Creates: a.present() && a.flag("create", module == "ini_file"), edit: edit}, true
}

// arguments are those of a task.
type arguments struct {
	arg func(name string) (source.Text, bool)
	// unknown says that a switch that was asked for is not known.
	unknown bool
}

func (a *arguments) text(names ...string) (source.Text, bool) {
	for _, name := range names {
		if value, given := a.arg(name); given {
			return value, true
		}
	}
	return source.Text{}, false
}

func (a *arguments) textOr(name, fallback string) source.Text {
	if value, given := a.text(name); given {
		return value
	}
	return source.Plain(fallback)
}

func (a *arguments) flag(name string, fallback bool) bool {
	value, given := a.text(name)
	if !given {
		return fallback
	}
	a.unknown = a.unknown || !value.Known()
	return slices.Contains([]string{"y", "yes", "on", "1", "1.0", "true", "t"}, strings.ToLower(strings.TrimSpace(value.String())))
}

func (a *arguments) present() bool {
	state, _ := a.text("state")
	a.unknown = a.unknown || !state.Known()
	return state.String() != "absent"
}

// position is where new lines go.
type position struct {
	// anchor finds the line beside which they go. If it is nil, they go to the file's start or end.
	anchor *pattern
	before bool
}

// position reads insertafter and insertbefore, of which a task may have one.
func (a *arguments) position() (position, bool) {
	after, hasAfter := a.text("insertafter")
	before, hasBefore := a.text("insertbefore")
	switch {
	case hasBefore && before.String() == "BOF":
		return position{before: true}, !hasAfter
	case hasBefore:
		return position{anchor: python(before.String(), ""), before: true}, !hasAfter
	case hasAfter && after.String() != "EOF":
		return position{anchor: python(after.String(), "")}, true
	}
	return position{}, true
}

// added returns new lines as [Step.Added] describes them.
func (p position) added(lines source.Text) source.Text {
	if p.before {
		return lines
	}
	return below(p.anchor, lines)
}

// isLoose reports whether the anchor may find one of some lines, and it cannot be told which.
func (p position) isLoose(lines []source.Text) bool {
	return p.anchor != nil && p.anchor.loose && slices.ContainsFunc(lines, p.anchor.matches)
}

// unknownBeside puts unknown lines beside each line that a loose anchor may find, and at the end.
func (p position) unknownBeside(lines []source.Text, added source.Text) source.Text {
	gap := gapLike(added)
	var b source.Builder
	for _, line := range lines {
		found := p.anchor.matches(line)
		if found && p.before {
			b.Write(gap)
		}
		if b.Write(terminated(line)); found && !p.before {
			b.Write(gap)
		}
	}
	b.Write(gap)
	return b.Text()
}
