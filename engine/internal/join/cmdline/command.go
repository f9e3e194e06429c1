package cmdline

import (
	"maps"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
	"github.com/kubevet/kubevet/engine/internal/model"
)

// ParseCommand is [Parse] for the arguments of one of kubeadm's commands.
func ParseCommand(command catalog.Command, minor catalog.Minor, args []model.Arg, facts setting.Facts) Line {
	p := parser{component: catalog.Kubeadm, command: command, minor: minor, known: command.Flags(minor), facts: facts, rest: args}
	if at := slices.IndexFunc(args, func(arg model.Arg) bool { return arg.Role == model.Subcommand }); at >= 0 {
		// Which flags there are depends on the command that was meant.
		p.absentCommand(args[at].Text)
		return Line{Flags: setting.NewObject(), Hole: args[at].String()}
	}
	line := p.parse()
	config := line.Flags.Get("config")
	if config == nil {
		return line
	}
	for _, given := range line.Given {
		if given.Unmixed {
			facts.Add("mixedFlags", given.KeyOnly()).With("name", given.Flag.Name).Relating(config.Key.Span(), "--config is given here")
		}
	}
	// Beside --config, kubeadm join takes any one word for its endpoint, and drops it.
	if p.strays == command.At(minor).Operands && !slices.ContainsFunc(args, func(arg model.Arg) bool { return arg.Role == model.Operand }) {
		for _, stray := range facts.Get("strayArgs").Elements() {
			setting.Fact{Setting: stray}.WithBool("counted", false)
		}
	}
	return line
}

// absentCommand records a word that stands where a subcommand must, and names none. It is a flag if the subcommand is left out.
func (p *parser) absentCommand(word source.Text) {
	if !word.Known() {
		return
	}
	name, choices := word.String(), p.command.Subcommands(p.minor)
	absence := setting.AbsenceOf(p.command.Sub(name).History(), p.minor)
	if strings.HasPrefix(name, "-") {
		word, _, _ = word.Cut("=")
		name, absence = word.String(), setting.Absence{Cause: "missing"}
	}
	// What was tried out below kubeadm alpha goes on without that word.
	successor := catalog.Command(strings.Replace(string(p.command.Sub(name)), " alpha ", " ", 1))
	if _, exists := successor.History().At(p.minor); !exists {
		successor = ""
	}
	p.facts.Add("unknownCommands", setting.Origin{Name: name, Value: word, Words: []source.Text{word}}).With("name", name).Because(absence).
		Suggesting(name, maps.Keys(choices)).WithList("choices", slices.Sorted(maps.Keys(choices))).With("replacement", string(successor))
}

// commandsWith lists the main commands of kubeadm that take a flag.
func (p *parser) commandsWith(name string) (owners []string) {
	for _, other := range []catalog.Command{catalog.KubeadmInit, catalog.KubeadmJoin} {
		if _, ok := other.Flags(p.minor)[name]; ok {
			owners = append(owners, string(other))
		}
	}
	return owners
}

// isOperator reports whether a word starts with what a shell would take for a redirection, a pipe or the end of a command.
func isOperator(word string) bool {
	return strings.IndexAny(strings.TrimLeft(word, "12"), "<>|&;") == 0
}
