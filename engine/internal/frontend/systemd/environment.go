package systemd

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/locate"
	"github.com/kubevet/kubevet/engine/internal/syntax/systemd"
)

// environment is the variables that a service starts with.
type environment struct {
	// history holds every assignment, in the order in which they take effect.
	history []assignment
	// last is the index in history of each variable's last assignment.
	last map[string]int
	// assigned holds the variables that get a real value, and not just a placeholder of their own name as in A=${A}.
	assigned map[string]bool
	values   map[string]source.Text
	// unset holds the variables that UnsetEnvironment= removes or may remove. One that it only may remove keeps a hole
	// as its value.
	unset map[string]bool

	files []*model.File
	// absent are the EnvironmentFile= settings whose files the tree lacks.
	absent []systemd.EnvironmentFile
	// open says that variables may be set in a way that the tree does not show.
	open    bool
	remarks remarks
}

type assignment struct {
	systemd.Assignment
	// file is nil for Environment=.
	file *model.File
	// at is where the Environment= or EnvironmentFile= setting stands.
	at systemd.Origin
}

// environmentOf applies Environment=, then the environment files, then UnsetEnvironment=. The files override
// Environment= whatever the order of the settings.
func environmentOf(s *systemd.Service, unitFiles []*model.File, index *locate.Index) *environment {
	e := &environment{open: s.Open}
	for _, v := range s.Environment {
		e.history = append(e.history, assignment{Assignment: v.Assignment, at: v.Origin})
	}
	for _, setting := range s.EnvironmentFiles {
		files, certain := findEnvFiles(index, unitFiles[setting.File], e.withHoles(setting.Path).String())
		e.open = e.open || !certain
		if len(files) == 0 {
			e.absent = append(e.absent, setting)
		}
		for _, file := range files {
			e.read(file, setting)
		}
	}
	e.settle(s.Unset)
	return e
}

// findEnvFiles returns the files that an EnvironmentFile= path names. certain is false if the result may be incomplete:
// a file is unreadable or ambiguous, or the path has a hole, a wildcard folder or lies under /run.
func findEnvFiles(index *locate.Index, from *model.File, target string) (files []*model.File, certain bool) {
	if strings.ContainsAny(path.Dir(target), "*?[") {
		return nil, false
	}
	if pattern := path.Base(target); strings.ContainsAny(pattern, "*?[") {
		certain = true
		for _, entry := range index.Under(from, path.Dir(target)) {
			if matches, _ := path.Match(pattern, entry.Rel); matches && !strings.HasPrefix(entry.Rel, ".") {
				files, certain = append(files, entry.File), certain && !entry.File.Opaque
			}
		}
		return files, certain
	}
	match := index.Find(from, target, func(file *model.File) bool { return file.Format == model.Env })
	// A file that cannot be read is kept among the service's, so that it is named as not checked.
	if match.File == nil || match.File.Opaque && match.File.Damage == nil {
		// Whatever lies under /run is written after the machine starts.
		return nil, match.File == nil && !match.Ambiguous && !source.HasHole(target) && !strings.HasPrefix(strings.TrimPrefix(target, "/var"), "/run/")
	}
	return []*model.File{match.File}, !match.File.Opaque
}

func (e *environment) read(file *model.File, setting systemd.EnvironmentFile) {
	e.files = append(e.files, file)
	env := systemd.ParseEnv(file.Text, file.Mark)
	if fault := env.Unreadable; fault != nil {
		kind := refusedUnits
		if setting.Optional {
			kind = unreadFiles
		}
		e.remarks.add(kind, "env-encoding", file.Name, fault.Text)
	}
	e.open = e.open || env.Open || env.Unreadable != nil
	e.remarks.addFaults(env.Faults)
	for _, fault := range env.Faults {
		// Later versions of systemd do read the line, so its variable may have either value.
		if fault.Cause == systemd.SwallowedByComment {
			e.open = true
		}
	}
	for _, a := range env.Assignments {
		e.history = append(e.history, assignment{Assignment: a, file: file, at: setting.Origin})
	}
}

// settle works out the values once all assignments are in, and applies the words of UnsetEnvironment=.
func (e *environment) settle(unset []source.Text) {
	e.last, e.assigned = make(map[string]int, len(e.history)), make(map[string]bool, len(e.history))
	for i, a := range e.history {
		name, value := a.Name.String(), strings.TrimLeft(a.Value.String(), "$")
		e.last[name] = i
		if value != name && value != "{"+name+"}" && !strings.HasPrefix(value, "{"+name+":") && a.Value.String() != source.Hole(name, source.Span{}).String() {
			e.assigned[name] = true
		}
	}
	e.values = make(map[string]source.Text, len(e.last))
	for name, i := range e.last {
		e.values[name] = e.withHoles(e.history[i].Value)
	}
	e.unset = map[string]bool{}
	for _, word := range unset {
		e.remove(e.withHoles(word))
	}
}

// remove takes away the variable NAME, or for NAME=value the variable that has just that value.
func (e *environment) remove(word source.Text) {
	name, value, exact := word.Cut("=")
	if !exact && name.Known() {
		e.unset[name.String()] = true
		delete(e.values, name.String())
		return
	}
	candidates := []string{name.String()}
	if !name.Known() {
		candidates = slices.Collect(maps.Keys(e.values))
	}
	for _, variable := range candidates {
		switch has, ok := e.values[variable]; {
		case !ok || !source.CouldEqual(name.String(), variable):
		case name.Known() && has.String() == value.String():
			e.unset[variable] = true
			delete(e.values, variable)
		case !exact || source.CouldEqual(value.String(), has.String()) || source.CouldEqual(has.String(), value.String()):
			e.unset[variable], e.values[variable] = true, source.Hole(variable, word.Span())
		}
	}
}

// inForce yields each variable's last assignment, in order, unless the variable is unset.
func (e *environment) inForce(yield func(assignment) bool) {
	for i, a := range e.history {
		if e.last[a.Name.String()] == i && !e.unset[a.Name.String()] && !yield(a) {
			return
		}
	}
}

// withHoles replaces each reference to a variable that nothing assigns with a hole, taking it for a placeholder.
func (e *environment) withHoles(text source.Text) source.Text {
	return holesFor(text, func(name string) bool { return !e.assigned[name] })
}

func holesFor(text source.Text, unknown func(name string) bool) source.Text {
	var b source.Builder
	copied := 0
	for at, reference := range systemd.References(text) {
		if unknown(reference.Name) {
			// Terraform and make write a reference with two dollar signs.
			b.Write(text.Slice(copied, copied+len(strings.TrimSuffix(text.String()[copied:at], "$"))))
			b.Write(source.Hole(holeName(reference), reference.Span()))
			copied = at + reference.Len()
		}
	}
	if copied == 0 {
		return text
	}
	b.Write(text.From(copied))
	return b.Text()
}

func holeName(reference systemd.Reference) string {
	return strings.Trim(reference.String(), "${}")
}
