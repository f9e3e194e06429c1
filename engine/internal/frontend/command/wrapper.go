package command

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/syntax/shell"
)

// wrapper is a program that runs the rest of its command line.
type wrapper struct {
	// valued lists the options, without dashes, whose value may be the next word.
	valued string
	// operands is how many words stand between the options and the program.
	operands int
	// assigns says that NAME=value words may precede the program.
	assigns bool
	// reroots says that the program sees another file system.
	reroots bool
}

func wrapperNamed(name string) (wrapper, bool) {
	switch name {
	case "go-runner", "kube-log-runner":
		return wrapper{valued: "log-file log-file-size log-file-age flush-interval"}, true
	case "env":
		return wrapper{valued: "u unset C chdir", assigns: true}, true
	case "sudo":
		return wrapper{valued: "u user g group", assigns: true}, true
	case "exec":
		return wrapper{valued: "a"}, true
	case "nohup", "setsid", "busybox", "dumb-init", "tini", "catatonit":
		return wrapper{}, true
	case "nice", "ionice":
		return wrapper{valued: "n adjustment c class classdata"}, true
	case "stdbuf":
		return wrapper{valued: "i o e"}, true
	case "systemd-cat":
		return wrapper{valued: "t identifier p priority"}, true
	case "systemd-run":
		return wrapper{valued: "u unit p property slice description E setenv"}, true
	case "taskset", "chrt", "gosu", "su-exec":
		return wrapper{operands: 1}, true
	case "timeout", "flock":
		return wrapper{valued: "s signal k kill-after w timeout", operands: 1}, true
	case "chroot":
		return wrapper{operands: 1, reroots: true}, true
	case "nsenter":
		return wrapper{valued: "t target", reroots: true}, true
	}
	return wrapper{}, false
}

func (c context) wrapped(w wrapper, args []source.Text) []Command {
	words, env := w.split(args)
	c.OtherFiles = c.OtherFiles || w.reroots
	return c.with(env).line(words)
}

// Unwrap takes wrappers such as sudo off a command line, and returns what is left with its environment.
func Unwrap(words []source.Text, env map[string]source.Text) ([]source.Text, map[string]source.Text) {
	c := context{Command: Command{Env: env}}
	for len(words) > 0 {
		w, isWrapper := wrapperNamed(naming.ProgramName(words[0].String()))
		if !isWrapper {
			break
		}
		var assigned []shell.Assignment
		words, assigned = w.split(words[1:])
		c = c.with(assigned)
	}
	return words, c.Env
}

// split returns the command line that a wrapper runs, and the variables that it sets.
func (w wrapper) split(args []source.Text) ([]source.Text, []shell.Assignment) {
	for len(args) > 1 && strings.HasPrefix(args[0].String(), "-") {
		if slices.Contains(strings.Fields(w.valued), strings.TrimLeft(args[0].String(), "-")) {
			args = args[1:]
		}
		args = args[1:]
	}
	var env []shell.Assignment
	for w.assigns && len(args) > 0 {
		name, value, found := args[0].Cut("=")
		if !found {
			break
		}
		env, args = append(env, shell.Assignment{Name: name, Value: value}), args[1:]
	}
	return args[min(w.operands, len(args)):], env
}

// daemon follows start-stop-daemon --exec PROGRAM -- ARGS.
func (c context) daemon(args []source.Text) []Command {
	program, dashes := indexOf(args, "--exec", "-x")+1, indexOf(args, "--")
	if program == 0 || dashes <= program {
		return nil
	}
	return c.line(append([]source.Text{args[program]}, args[dashes+1:]...))
}

func indexOf(words []source.Text, wanted ...string) int {
	return slices.IndexFunc(words, func(word source.Text) bool { return slices.Contains(wanted, word.String()) })
}
