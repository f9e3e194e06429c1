package catalog

import (
	"embed"
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/memo"
)

// kubeadmData holds the measured tables of kubeadm's command lines, whose rows are like those in data.
//
//go:embed kubeadm
var kubeadmData embed.FS

func kubeadmTable(name string) table {
	return tables.Get("kubeadm/"+name, func() table {
		text, _ := kubeadmData.ReadFile("kubeadm/" + name + ".tsv")
		return table(text)
	})
}

// Command is the words that call one of kubeadm's commands, as in "kubeadm init phase certs".
type Command string

// The commands that code names.
const (
	KubeadmRoot Command = "kubeadm"
	KubeadmInit Command = "kubeadm init"
	KubeadmJoin Command = "kubeadm join"
)

// AnyOperands is the [CommandFacts.Operands] of a command that refuses none.
const AnyOperands = -1

// CommandFacts is what holds for a command on one minor.
type CommandFacts struct {
	Aliases []string
	// Operands is how many words other than flags it takes.
	Operands int
	// Phases are the names that its --skip-phases takes.
	Phases []string
	// Group says that it only holds other commands, if any are left.
	Group bool
}

// History gives the eras of the command.
func (c Command) History() History[CommandFacts] {
	return history(kubeadmTable("commands"), string(c), decodeCommand)
}

func decodeCommand(r row) CommandFacts {
	operands, err := strconv.Atoi(r.text("operands"))
	if err != nil {
		operands = AnyOperands
	}
	return CommandFacts{Aliases: r.list("aliases"), Operands: operands, Phases: r.list("phases"), Group: r.has("group")}
}

// At gives the facts of the command on m. They are empty if there is no such command.
func (c Command) At(m Minor) CommandFacts {
	facts, _ := c.History().At(m)
	return facts
}

// Within reports whether the command is another, or lies below it.
func (c Command) Within(other Command) bool {
	return c == other || strings.HasPrefix(string(c), string(other)+" ")
}

// Sub gives the command that a word names below this one, whether or not there is such a command.
func (c Command) Sub(word string) Command { return c + " " + Command(word) }

var subcommandViews memo.Map[view, map[string]Command]

// Subcommands gives the commands directly below this one on m, by their names and aliases.
func (c Command) Subcommands(m Minor) map[string]Command {
	return subcommandViews.Get(view{string(c), m}, func() map[string]Command {
		below, prefix := map[string]Command{}, string(c)+" "
		for r := range kubeadmTable("commands").withPrefix(prefix).at(m) {
			if name := r.key[len(prefix):]; !strings.Contains(name, " ") {
				for _, word := range append(r.list("aliases"), name) {
					below[word] = Command(r.key)
				}
			}
		}
		return below
	})
}

// NeedsSubcommand reports whether the command does nothing itself on m.
func (c Command) NeedsSubcommand(m Minor) bool {
	facts := c.At(m)
	return facts.Group || len(c.Subcommands(m)) > 0 && facts.Phases == nil
}

// lineage lists the command and those above it, the nearest last.
func (c Command) lineage() (commands []Command) {
	for end := len(c); end > 0; end = strings.LastIndexByte(string(c[:end]), ' ') {
		commands = append(commands, c[:end])
	}
	slices.Reverse(commands)
	return commands
}

var commandFlagViews memo.Map[view, map[string]Flag]

// Flags gives the flags that the command takes on m, those that it has from the commands above it too.
func (c Command) Flags(m Minor) map[string]Flag {
	return commandFlagViews.Get(view{string(c), m}, func() map[string]Flag {
		flags := map[string]Flag{}
		own, _ := rowAt(kubeadmTable("commands").rows(string(c)), m)
		for _, owner := range c.lineage() {
			for r := range kubeadmTable("flags").withPrefix(string(owner) + " --").at(m) {
				if owner == c || r.has("shared") {
					flag := decodeCommandFlag(r)
					flag.Unmixed = own.has("unmixed") && r.has("unmixed")
					flags[flag.Name] = flag
				}
			}
		}
		return flags
	})
}

// FlagHistory gives the eras of one flag of the command, or else of the nearest command above it that has shared one of that name.
func (c Command) FlagHistory(name string) History[Flag] {
	for _, owner := range slices.Backward(c.lineage()) {
		key := string(owner) + " --" + name
		if rows := kubeadmTable("flags").rows(key); len(rows) > 0 && (owner == c || rows[0].has("shared")) {
			return history(kubeadmTable("flags"), key, decodeCommandFlag)
		}
	}
	return nil
}

var formerFlags = curatedTable("kubeadm-former-flags")

// SuccessorOf gives the flag of the command on m that took the place of one which went before the oldest minor, or "".
func (c Command) SuccessorOf(former string, m Minor) string {
	for _, r := range formerFlags() {
		if r.key == former && c != "" {
			return c.Flags(m)[r.text("replacement")].Name
		}
	}
	return ""
}

func decodeCommandFlag(r row) Flag {
	_, r.key, _ = strings.Cut(r.key, " --")
	return decodeFlag(r)
}

// withPrefix gives the rows whose keys start with a prefix.
func (t table) withPrefix(prefix string) table {
	return t[t.start(prefix):t.start(prefix+"\xff")]
}

// OnlyPrints reports whether the command lists or prints something, and neither changes nor tests a node.
func (c Command) OnlyPrints() bool {
	return strings.HasSuffix(string(c), " list") || strings.Contains(string(c), "config print")
}
