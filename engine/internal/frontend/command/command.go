// Package command tells which component a command line runs, seeing through
// shells, wrappers and container engines.
package command

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/shell"
)

// MaxWrappers is how many wrappers may stand round a component.
const MaxWrappers = 16

// Command is one run of a component.
type Command struct {
	Component catalog.Component
	// Program is the word that names the component: its path, or its image.
	Program source.Text
	Args    []source.Text
	Env     map[string]source.Text
	// EnvOpen says that it may get more variables than those.
	EnvOpen bool
	// Container is set if the command line itself starts one, as docker run does.
	Container *model.Container
	// Version is that of the component's product in the image's tag or the program's path.
	Version source.Text
	// OtherFiles says that the component may see files that its container does
	// not mount, because a script runs first or a wrapper changes the root.
	OtherFiles bool
	// Conditional says that a script runs the command only in some cases.
	Conditional bool
	// Unread says why a script that names the component could not be followed to its end.
	// If the command lies beyond that point, Args is one hole.
	Unread *source.Error
}

// Recognise returns the runs of components in a command line. A script may
// hold several; another program, or a run that only prints a version, gives none.
func Recognise(words []source.Text, env map[string]source.Text) []Command {
	return context{Command: Command{Env: env}}.line(words)
}

// InImage is Recognise for the arguments to an image's own entry point.
func InImage(image source.Text, args []source.Text, env map[string]source.Text) []Command {
	return context{Command: Command{Env: env}}.entryPoint(image, args)
}

// InScript is Recognise for each command of a script that was read already.
func InScript(script shell.Script, env map[string]source.Text) []Command {
	return context{Command: Command{Env: env}}.calls(script.Calls)
}

// context is what the wrappers so far have settled.
type context struct {
	Command
	depth int
}

func (c context) line(words []source.Text) []Command {
	if len(words) == 0 {
		return nil
	}
	if c.depth++; c.depth > MaxWrappers {
		return c.unread(words, &source.Error{Span: words[0].Span(), Message: fmt.Sprintf("a command has more than %d wrappers", MaxWrappers), Limit: true})
	}
	program, args := words[0], words[1:]
	if component := naming.Program(program.String()); component != "" {
		return c.run(component, program, args)
	}
	switch name := naming.ProgramName(program.String()); name {
	case "sh", "bash", "dash", "ash", "ksh", "zsh":
		return c.shell(args)
	case "docker", "podman", "nerdctl":
		return c.engine(args)
	case "hyperkube":
		return c.hyperkube(args)
	case "start-stop-daemon":
		return c.daemon(args)
	default:
		if w, ok := shell.WrapperNamed(name); ok {
			return c.wrapped(w, args)
		}
		return nil
	}
}

func (c context) run(component catalog.Component, program source.Text, args []source.Text) []Command {
	if slices.ContainsFunc(args, onlyPrints) || !starts(component.Descriptor(), args) {
		return nil
	}
	c.Component, c.Program, c.Args = component, program, args
	if !component.HasKubernetesVersion() {
		c.Version = naming.EtcdVersionIn(component, program)
	} else if c.Version.Len() == 0 && naming.Program(program.String()) != "" {
		c.Version = naming.VersionIn(program)
	}
	return []Command{c.Command}
}

func onlyPrints(arg source.Text) bool {
	switch name, value, given := strings.Cut(arg.String(), "="); name {
	case "--help", "-help", "-h", "--cleanup":
		on, _ := strconv.ParseBool(value)
		return on || !given
	case "--write-config-to":
		return value != "" || !given
	case "--version", "-version":
		return !given || value == "true" || value == "raw"
	}
	return false
}

// starts reports whether the subcommand among the arguments, or the lack of one, starts the
// component. A hole may stand for any subcommand.
func starts(component *catalog.Descriptor, args []source.Text) bool {
	if len(component.Subcommands) == 0 {
		return len(args) == 0 || !slices.Contains(component.OtherSubcommands, args[0].String())
	}
	at := slices.IndexFunc(args, func(arg source.Text) bool { return !strings.HasPrefix(arg.String(), "-") })
	return at >= 0 && (!args[at].Known() || slices.Contains(component.Subcommands, args[at].String()))
}

func (c context) hyperkube(args []source.Text) []Command {
	if len(args) == 0 {
		return nil
	}
	component, _ := naming.Guess(args[0].String())
	if component == "" {
		return nil
	}
	return c.run(component, args[0], args[1:])
}

// shell follows sh -c SCRIPT.
func (c context) shell(args []source.Text) []Command {
	inline := false
	for len(args) > 1 && strings.HasPrefix(args[0].String(), "-") {
		option := args[0].String()
		args = args[1:]
		if !strings.HasPrefix(option, "--") {
			inline = inline || strings.Contains(option, "c")
			if strings.Contains(option, "o") {
				args = args[1:]
			}
		}
	}
	if !inline || len(args) == 0 {
		return nil
	}
	script := shell.Read(args[0], c.Env)
	c.OtherFiles = c.OtherFiles || len(script.Calls) > 1
	found := c.calls(script.Calls)
	if script.Err == nil {
		return found
	}
	why := ScriptError(script.Err, args[0], true)
	if len(found) == 0 {
		return c.unread(shell.Words(args[0]), why)
	}
	found[0].Unread = why
	return found
}

// unread returns the component that is named among words that cannot be followed, if there is one.
func (c context) unread(words []source.Text, why *source.Error) []Command {
	for _, word := range words {
		if component := naming.Program(word.String()); component != "" {
			c.Unread = why
			return c.run(component, word, []source.Text{source.Hole("arguments", word.Span())})
		}
	}
	return nil
}

func (c context) calls(calls []shell.Call) []Command {
	var found []Command
	var unset []source.Text
	for _, call := range calls {
		if call.Words[0].String() == "unset" {
			unset = append(unset, call.Words[1:]...)
		}
		inner := c.with(slices.DeleteFunc(slices.Clone(call.Inherited), func(a shell.Assignment) bool {
			return !strings.HasPrefix(a.Name.String(), catalog.Etcd.Descriptor().EnvPrefix)
		})).without(unset).with(call.Env)
		inner.Conditional = c.Conditional || call.Conditional
		found = append(found, inner.line(call.Words)...)
	}
	return found
}

// with adds to the environment, and leaves the caller's as it is.
func (c context) with(assignments []shell.Assignment) context {
	if len(assignments) == 0 {
		return c
	}
	env := make(map[string]source.Text, len(c.Env)+len(assignments))
	maps.Copy(env, c.Env)
	for _, a := range assignments {
		env[a.Name.String()] = a.Value
	}
	c.Env = env
	return c
}
