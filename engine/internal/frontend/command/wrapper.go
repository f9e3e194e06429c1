package command

import (
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/syntax/shell"
)

func (c context) wrapped(w shell.Wrapper, args []source.Text) []Command {
	words, env := w.Split(args)
	c.OtherFiles = c.OtherFiles || w.Reroots
	return c.without(w.Unsets(args[:len(args)-len(words)])).with(env).line(words)
}

// Unwrap takes wrappers such as sudo off a command line, and returns what is left with its environment.
func Unwrap(words []source.Text, env map[string]source.Text) ([]source.Text, map[string]source.Text) {
	c := context{Command: Command{Env: env}}
	for len(words) > 0 {
		w, isWrapper := shell.WrapperNamed(naming.ProgramName(words[0].String()))
		if !isWrapper {
			break
		}
		var assigned []shell.Assignment
		words, assigned = w.Split(words[1:])
		c = c.with(assigned)
	}
	return words, c.Env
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
