package inspect

import (
	"maps"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/goproc"
)

// Command is a command of kubeadm, as cobra holds it.
type Command struct {
	// Path is the words that call it, as in "kubeadm init phase".
	Path    string
	Aliases []string
	// Runs is false for a command that only groups others, and prints its help.
	Runs               bool
	Hidden, Deprecated bool
	// Flags are its own. Shared are those that the commands below it take too.
	Flags, Shared []Flag
	// OperandTest is the address of the function that counts its operands, which many commands share. It may be zero.
	OperandTest uint64
	// Phases are the names that its --skip-phases takes.
	Phases []string
}

// readCommands gives every command of kubeadm, each before those below it.
func readCommands(binary string) ([]Command, error) {
	p, err := goproc.Start(binary, "--no-such-flag")
	if err != nil {
		return nil, err
	}
	defer p.Close()
	root := watchArg(p, "spf13/cobra.(*Command).ExecuteC", 0, "*cobra.Command")
	w := commandWalk{p: p, runners: map[uint64]uint64{}, seen: map[uint64]bool{}}
	p.Watch(p.Func("/workflow.(*Runner).BindToCommand"), func() { w.runners[p.Arg(1)] = p.Arg(0) })
	runToFlags(p)
	w.visit(root(), "")
	return w.commands, p.Err()
}

type commandWalk struct {
	p *goproc.Process
	// runners holds the address of each command's runner of phases, by the command's address.
	runners map[uint64]uint64
	// seen holds the addresses of the flags that commands above share. cobra copies those into the sets below.
	seen     map[uint64]bool
	commands []Command
}

func (w *commandWalk) flagsOf(set goproc.Value) map[string]goproc.Value {
	flags := map[string]goproc.Value{}
	if set.IsNil() {
		return flags
	}
	for _, entry := range set.Elem().Field("formal").Entries() {
		// cobra adds --help to a command only as it runs it.
		if flag := entry.Value.Elem(); !w.seen[flag.Address()] && entry.Key.Text() != "help" {
			flags[flag.Field("Name").Text()] = flag
		}
	}
	return flags
}

func (w *commandWalk) visit(command goproc.Value, above string) {
	name, _, _ := strings.Cut(command.Field("Use").Text(), " ")
	c := Command{
		Path: strings.TrimSpace(above + " " + name), Runs: !command.Field("Run").IsNil() || !command.Field("RunE").IsNil(),
		Hidden: command.Field("Hidden").Bool(), Deprecated: command.Field("Deprecated").Text() != "", OperandTest: command.Field("Args").Uint(),
	}
	for _, alias := range command.Field("Aliases").Items() {
		c.Aliases = append(c.Aliases, alias.Text())
	}
	outer, shared := w.seen, w.flagsOf(command.Field("pflags"))
	w.seen = maps.Clone(outer)
	for _, flag := range shared {
		w.seen[flag.Address()] = true
	}
	c.Flags, c.Shared = readFlags(w.p, w.flagsOf(command.Field("flags"))), readFlags(w.p, shared)
	if runner, bound := w.runners[command.Address()]; bound {
		for _, phase := range w.p.At(w.p.Type("*workflow.Runner").Elem(), runner).Field("phaseRunners").Items() {
			c.Phases = append(c.Phases, phase.Elem().Field("generatedName").Text())
		}
		slices.Sort(c.Phases)
	}
	w.commands = append(w.commands, c)
	for _, below := range command.Field("commands").Items() {
		if w.p.Err() == nil {
			w.visit(below.Elem(), c.Path)
		}
	}
	w.seen = outer
}
