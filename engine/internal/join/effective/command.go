package effective

import (
	"maps"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/cmdline"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
	"github.com/kubevet/kubevet/engine/internal/model"
)

// This file has what is particular to a launch that is one of kubeadm's commands.

// KnownFlags returns the flags that the component, or its command, takes.
func (c *Component) KnownFlags() map[string]catalog.Flag {
	if command := c.Launch.Command; command != "" {
		return command.Flags(c.Minor)
	}
	return catalog.Flags(c.Name, c.OwnMinor())
}

// FlagHistory returns the eras of a flag of the component, or of its command.
func (c *Component) FlagHistory(name string) catalog.History[catalog.Flag] {
	if command := c.Launch.Command; command != "" {
		return command.FlagHistory(name)
	}
	return catalog.FlagHistory(c.Name, name)
}

func (j *joiner) parse(args []model.Arg) cmdline.Line {
	if command := j.Launch.Command; command != "" {
		return cmdline.ParseCommand(command, j.Minor, args, j.facts)
	}
	return cmdline.Parse(j.Name, j.OwnMinor(), args, j.facts)
}

// takeFromFlags gives the fields of a document that flags stand for the values and origins of those flags.
func (j *joiner) takeFromFlags(document *setting.Setting, flags map[string]string) {
	for path, name := range flags {
		field := document.Get(strings.Split(path, ".")...)
		switch flag := j.flags.Get(strings.TrimPrefix(name, "--")); {
		case field == nil:
		case flag != nil:
			*field = *flag
		default:
			field.Origin = setting.Origin{Name: name, Value: field.Value}
		}
	}
}

// notePhases records each phase to skip that kubeadm does not have.
func (j *joiner) notePhases() {
	if j.Name != catalog.Kubeadm {
		return
	}
	lists := map[catalog.Command]*setting.Setting{
		catalog.KubeadmInit: j.Root.Get(Documents, "InitConfiguration", "skipPhases"),
		catalog.KubeadmJoin: j.Root.Get(Documents, "JoinConfiguration", "skipPhases"),
	}
	if command := j.Launch.Command; command != "" {
		lists[command] = j.flags.Get("skip-phases")
	}
	for _, command := range slices.Sorted(maps.Keys(lists)) {
		for _, item := range lists[command].Elements() {
			if phases := command.At(j.Minor).Phases; item.Known() && len(phases) > 0 && !slices.Contains(phases, item.Text) {
				j.noteAbsentPhase(command, item)
			}
		}
	}
}

func (j *joiner) noteAbsentPhase(command catalog.Command, item *setting.Setting) {
	history := slices.DeleteFunc(command.History(), func(era catalog.Era[catalog.CommandFacts]) bool {
		return !slices.Contains(era.Fact.Phases, item.Text)
	})
	phases := command.At(j.Minor).Phases
	fact := j.facts.Add("unknownPhases", item.Origin).With("name", item.Text).With("command", string(command)).
		Because(setting.AbsenceOf(history, j.Minor)).Suggesting(item.Text, slices.Values(phases))
	// A phase that lies below another needs that one's name too.
	below := slices.DeleteFunc(slices.Clone(phases), func(phase string) bool { return !strings.HasSuffix(phase, "/"+item.Text) })
	if len(below) == 1 {
		fact.With("suggestion", below[0]).WithBool("sure", true)
	}
}
