package effective

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/cmdline"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
	"github.com/kubevet/kubevet/engine/internal/model"
)

var extentCertainties = [...]setting.Certainty{model.Whole: setting.Certain, model.Likely: setting.Probable, model.Part: setting.Uncertain}

// Starts reports whether a launch runs its component, rather than asking it for help or its version.
func Starts(launch *model.Launch) bool {
	return !slices.ContainsFunc(launch.Args, func(arg model.Arg) bool {
		return slices.Contains([]string{"-h", "--help", "-help", "-version", "--version", "--version=true", "--version=raw"}, arg.String())
	})
}

func (j *joiner) joinFlags() {
	j.line = j.parse(j.argsWithKeywords(j.boundedArgs()))
	j.flags = j.line.Flags
	j.Root.Fields[Flags] = j.flags
	j.defaults.flags = flagDefaults(j.Name, j.OwnMinor())
	for _, given := range j.line.Given {
		j.noteFlag(given)
	}
	if j.Name == catalog.Etcd {
		if j.joinEtcdFile() {
			return
		}
		j.applyVariables()
	}

	if j.flags.Certainty = extentCertainties[j.Launch.Extent]; j.flags.Certainty != setting.Certain {
		j.open(cmp.Or(j.Launch.Why, "the tree holds only a part of its command line"))
	}
	if j.line.Hole != "" {
		j.unseenFlags("the argument " + j.line.Hole + " is not known")
	}
	for _, pattern := range j.line.Patterns {
		j.maskPattern(pattern)
	}
	for _, name := range j.Launch.Unseen {
		j.mask(strings.TrimLeft(name, "-"))
	}
}

func (j *joiner) unseenFlags(why string) {
	j.flags.Certainty = setting.Uncertain
	j.open(why)
}

// maskPattern makes unknown every flag that a name with holes could stand for.
func (j *joiner) maskPattern(pattern string) {
	if strings.Join(source.Literals(pattern), "") == "" || !j.Name.Descriptor().MeasuredFlags {
		j.unseenFlags("the name of the flag --" + pattern + " is not known")
		return
	}
	for name := range catalog.Flags(j.Name, j.OwnMinor()) {
		if source.CouldEqual(pattern, name) {
			j.mask(name)
		}
	}
}

// mask makes a flag unknown if it is not given. Having no name, it does not count as written.
func (j *joiner) mask(name string) {
	if _, exists := catalog.Flags(j.Name, j.OwnMinor())[name]; exists && j.flags.Fields[name] == nil {
		j.flags.Fields[name] = &setting.Setting{}
	}
}

func (j *joiner) noteFlag(given cmdline.Given) {
	name := given.Flag.Name
	arg := j.facts.Add("args", given.Origin).With("name", name).WithBool("generated", given.Generated)
	if given.Value.Known() {
		arg.With("value", given.Value.String())
	}
	if j.Name == catalog.Etcd {
		j.noteEtcdFlag(given)
	}
	j.noteDeprecated(given)
}

func (j *joiner) noteDeprecated(given cmdline.Given) {
	name := given.Flag.Name
	// A name that no file holds is a tool's choice, even if the value is the user's.
	if !given.Deprecated || given.Generated || given.Key.Span().IsZero() || slices.Contains(j.Launch.Stock, name) || catalog.IsCustomary(j.Name, name, j.Minor) {
		return
	}
	removal, _, _ := j.FlagHistory(name).Removed(j.Name.Minors().To)
	fact := j.facts.Add("deprecatedFlags", given.KeyOnly()).With("name", name).With("field", given.Field).
		With("replacement", given.Replacement).WithMinor("removal", removal)
	if given.Gate != "" {
		fact.With("gate", given.Gate)
	}
}
