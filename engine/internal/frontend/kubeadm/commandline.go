package kubeadm

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model"
)

// commandLine is the words after kubeadm, as one minor divides them. What is wrong with them is for the join to say.
type commandLine struct {
	command catalog.Command
	minor   catalog.Minor
	// args lack the words that name the command.
	args []model.Arg
	// uses holds the flags by name, and under "" the operand that the command takes.
	uses map[string][]use
	// open says that a word is unknown or refused, so a flag that is not among the uses may be meant to be.
	open bool
}

// use is a flag with its value, or an operand.
type use struct{ key, value source.Text }

// operand is the name under which a command's operand is among its uses.
const operand = ""

func readCommandLine(words []model.Arg, minor catalog.Minor) commandLine {
	c := commandLine{command: catalog.KubeadmRoot, minor: minor, args: slices.Clone(words), uses: map[string][]use{}}
	if c.open = !c.findCommand(); !c.open {
		c.findUses()
	}
	return c
}

// findCommand takes the names of commands off the arguments, passing over flags as cobra does. It reports whether they name one that runs.
func (c *commandLine) findCommand() bool {
	at := 0
	for at < len(c.args) {
		word := c.args[at].String()
		if below := c.command.Subcommands(c.minor)[word]; below != "" {
			c.command, c.args = below, slices.Delete(c.args, at, at+1)
			continue
		}
		if !strings.HasPrefix(word, "-") && word != "" {
			break
		}
		if at++; word != "" && !strings.Contains(word, "=") && c.flagOf(word).Bare == "" && (len(word) == len("-v") || strings.HasPrefix(word, "--")) {
			at++
		}
	}
	needsMore := c.command.NeedsSubcommand(c.minor)
	switch {
	case at < len(c.args) && (needsMore || len(c.command.Sub(c.args[at].String()).History()) > 0):
		c.args[at].Role = model.Subcommand
		return false
	case needsMore && len(c.args) > 0:
		c.args[0].Role = model.Subcommand
	}
	return !needsMore
}

// flagOf returns the flag that a word without a value names. It is empty if there is none.
func (c *commandLine) flagOf(key string) catalog.Flag {
	flags := c.command.Flags(c.minor)
	if name, long := strings.CutPrefix(key, "--"); long {
		return flags[name]
	}
	for _, flag := range flags {
		if flag.Shorthand != "" && key == "-"+flag.Shorthand {
			return flag
		}
	}
	return catalog.Flag{}
}

func (c *commandLine) findUses() {
	afterBare := false
	for at := 0; at < len(c.args); at++ {
		word := c.args[at].Text
		key, value, attached := word.Cut("=")
		flag, wasBare := c.flagOf(key.String()), afterBare
		afterBare = false
		switch _, notBool := strconv.ParseBool(word.String()); {
		case flag.Name != "" && attached:
		case flag.Bare != "":
			value, afterBare = source.Plain(flag.Bare), true
		case flag.Name != "" && at+1 < len(c.args):
			at++
			value = c.args[at].Text
		case isVerbosity(word.String()):
			continue
		case c.wantsOperand() && isOperand(word) && (!wasBare || notBool != nil):
			c.args[at].Role, c.uses[operand] = model.Operand, []use{{value: word}}
			continue
		default:
			at += c.passOver(at)
			continue
		}
		c.uses[flag.Name] = append(c.uses[flag.Name], use{key, value})
		// A value that holds a flag has taken that flag's place.
		c.open = c.open || strings.HasPrefix(value.String(), "--") || strings.Contains(value.String(), " --")
	}
}

// passOver notes a word that is no flag of the command, and returns 1 if the next word may be its value.
func (c *commandLine) passOver(at int) int {
	c.open = true
	key, value, attached := c.args[at].Cut("=")
	taken := 0
	if !attached && at+1 < len(c.args) && !startsWithDash(c.args[at+1].String()) {
		taken, value = 1, c.args[at+1].Text
	}
	// A folder of patches is judged under either name of its flag.
	if slices.Contains(patchFlags, key.String()) {
		name := strings.TrimPrefix(key.String(), "--")
		c.uses[name] = append(c.uses[name], use{key, value})
	}
	return taken
}

// isVerbosity reports a word such as -v5.
func isVerbosity(word string) bool {
	level, found := strings.CutPrefix(word, "-v")
	_, err := strconv.Atoi(level)
	return found && err == nil
}

// operandNames are what messages call the operands of the commands that use one.
var operandNames = map[catalog.Command]string{
	catalog.KubeadmJoin: "The API server's endpoint", upgradeApply: "The version", upgradePlan: "The version", upgradeDiff: "The version", tokenCreate: "The token",
}

const (
	upgradeApply catalog.Command = "kubeadm upgrade apply"
	upgradePlan  catalog.Command = "kubeadm upgrade plan"
	upgradeDiff  catalog.Command = "kubeadm upgrade diff"
	tokenCreate  catalog.Command = "kubeadm token create"
)

func (c *commandLine) operandName() string {
	for command, name := range operandNames {
		if c.command.Within(command) {
			return name
		}
	}
	return ""
}

func (c *commandLine) wantsOperand() bool {
	return c.operandName() != "" && c.uses[operand] == nil && c.command.At(c.minor).Operands != 0
}

// isOperand reports whether a word is surely one word, and is not meant as a flag.
func isOperand(word source.Text) bool {
	literal := strings.Join(source.Literals(word.String()), "")
	return strings.TrimSpace(literal) != "" && !startsWithDash(literal) && !strings.Contains(literal, "=")
}

// startsWithDash counts the dashes of a word processor too, and those after a space that was escaped.
func startsWithDash(word string) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimSpace(word))
	return unicode.Is(unicode.Dash, first)
}

// last returns the use that counts of the first of some flags that has a value.
func (c *commandLine) last(names ...string) (name string, last use) {
	for _, name := range names {
		if uses := c.uses[name]; len(uses) > 0 && uses[len(uses)-1].value.Len() > 0 {
			return name, uses[len(uses)-1]
		}
	}
	return "", use{}
}

func (c *commandLine) value(names ...string) source.Text {
	_, last := c.last(names...)
	return last.value
}

func (c *commandLine) hasConfig() bool { return c.uses["config"] != nil }

// version returns the version of Kubernetes that the command is to deploy.
func (c *commandLine) version() source.Text {
	if c.command.Within("kubeadm upgrade") {
		return c.value(operand)
	}
	return c.value("kubernetes-version")
}

func (c *commandLine) patches() source.Text { return c.value("patches", "experimental-patches") }
