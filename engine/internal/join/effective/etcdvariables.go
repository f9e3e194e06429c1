package effective

import (
	"maps"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/cmdline"
	"github.com/kubevet/kubevet/engine/internal/join/schema"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/rules/suggest"
)

const (
	// shadowFatalSince is the minor from which etcd exits if a flag is also given as a variable.
	shadowFatalSince catalog.Minor = 4
	// lastVersionVariable is the last minor that takes ETCD_VERSION for the flag --version.
	lastVersionVariable catalog.Minor = 4
)

// variable is one of etcd's prefix. Flag is the name that it would stand for.
type variable struct {
	flag string
	setting.Origin
}

func (j *joiner) variables() (found []variable) {
	for _, name := range slices.Sorted(maps.Keys(j.Launch.Env)) {
		if flag, ok := j.Name.FlagOf(name); ok {
			value := j.Launch.Env[name]
			found = append(found, variable{flag, setting.Origin{Name: name, Key: j.nameOf(name), Value: value}})
		}
	}
	return found
}

// maxNameGap is how far before its value the name of a variable is looked for.
const maxNameGap = 200

// nameOf finds where a variable is named: just before its value, or else at its one assignment in the launch's files.
func (j *joiner) nameOf(variable string) (name source.Text) {
	if at := j.Launch.Env[variable].Span(); !at.IsZero() {
		near := at.File.Text().Slice(max(0, at.Start-maxNameGap), at.End)
		if found := assignmentsOf(variable, near); len(found) > 0 {
			return found[len(found)-1]
		}
	}
	var found []source.Text
	for _, file := range j.Launch.Files {
		found = append(found, assignmentsOf(variable, file.Text)...)
	}
	if len(found) == 1 {
		name = found[0]
	}
	return name
}

// assignmentsOf returns each place where a text has a variable's name as a whole word that is no reference.
func assignmentsOf(variable string, text source.Text) (found []source.Text) {
	for at, content := 0, text.String(); ; {
		next := strings.Index(content[at:], variable)
		if next < 0 {
			return found
		}
		start := at + next
		at = start + len(variable)
		if (start == 0 || strings.IndexByte(" \t\n\"'=,", content[start-1]) >= 0) && at < len(content) && strings.IndexByte("=:,\"' \r\n", content[at]) >= 0 {
			found = append(found, text.Slice(start, at))
		}
	}
}

// applyVariables gives each flag that the command line lacks the value of its variable.
func (j *joiner) applyVariables() {
	known := j.KnownFlags()
	for _, v := range j.variables() {
		flag, exists := known[v.flag]
		switch given := j.flags.Get(v.flag); {
		case !exists || j.laterPatch(v.flag) > 0:
			j.noteUnknownVariable(v)
		case given != nil && given.Name != "":
			j.noteShadowed(v, given)
		case v.Value.Len() == 0 || flag.Type == "ignored":
		case v.flag == "version" && (j.OwnMinor() > lastVersionVariable || j.Launch.EnvLikely):
		default:
			v.Value = j.flagKeywords(v.flag, v.Value)
			given := cmdline.Given{Flag: flag, Origin: v.Origin}
			j.flags.Fields[v.flag] = cmdline.Value(j.Name, given, j.facts)
			j.noteDeprecatedValue(given, j.flags.Fields[v.flag])
		}
	}
}

func (j *joiner) noteShadowed(v variable, flag *setting.Setting) {
	if j.OwnMinor() < shadowFatalSince {
		return
	}
	// The flag is what a person adds last, and if it only repeats the variable, what to remove.
	origin, other, note := flag.KeyOnly(), v.KeyOnly(), "the variable is set here"
	if flag.Generated || flag.Key.Span().IsZero() {
		origin, other, note = other, origin, "the flag comes from here"
	}
	fact := j.facts.Add("shadowedVariables", origin).With("name", v.flag).With("variable", v.Name).
		WithBool("generated", flag.Generated).WithBool("same", flag.Value.String() == v.Value.String() && v.Value.Len() > 0).Relating(other.Place(), note)
	if j.Launch.EnvLikely {
		fact.Certainty = setting.Probable
	}
}

// noteUnknownVariable records a variable that etcd passes over, if it looks meant for etcd. Many others have the same prefix.
func (j *joiner) noteUnknownVariable(v variable) {
	if v.Value.Len() == 0 || j.Launch.EnvLikely && j.Launch.Extent == model.Part || j.refersTo(v.Name) {
		return
	}
	history, patch := j.FlagHistory(v.flag), j.laterPatch(v.flag)
	absence := setting.AbsenceOf(history, j.OwnMinor())
	if patch > 0 {
		absence = setting.Absence{Cause: setting.Future, Since: j.OwnMinor(), Exact: true}
	}
	unset := func(yield func(string) bool) {
		for name, flag := range j.KnownFlags() {
			if flag.Type != "ignored" && j.flags.Get(name) == nil && j.Launch.Env[j.Name.Variable(name)].Len() == 0 && !yield(name) {
				return
			}
		}
	}
	meant, sure := suggest.Nearest(v.flag, unset)
	isIdle := len(history) > 0 && (!v.Value.Known() || v.Value.String() == history[len(history)-1].Fact.Default)
	// A name of one word is too near to too many others.
	if isIdle || len(history) == 0 && (!sure || !strings.Contains(v.flag, "-")) {
		return
	}
	fact := j.facts.Add("unknownVariables", v.KeyOnly()).With("name", v.flag).With("written", v.Name).Because(absence).WithPatch(patch).
		With("suggestion", meant).WithBool("sure", sure)
	schema.Successor(fact, v.flag, j.OwnMinor())
}

// refersTo reports whether one of the launch's files reads a variable itself.
func (j *joiner) refersTo(name string) bool {
	return slices.ContainsFunc(j.Launch.Files, func(file *model.File) bool {
		text := source.Display(file.Text.String())
		return strings.Contains(text, "$"+name) || strings.Contains(text, "${"+name) || strings.Contains(text, "$("+name)
	})
}
