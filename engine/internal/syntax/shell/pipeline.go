package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// Pipeline is one command, or several of which each reads the output of the one before.
type Pipeline struct {
	Commands []Command
	// Conditional says that it stands in a branch of an if or a case.
	Conditional bool
	Scope       Scope
}

// Command is a program with its redirections.
type Command struct {
	// Words are empty for a bare redirection, and one hole for a compound command.
	Words []source.Text
	// Input is its here-document or here-string, and InputFile is the file after <.
	Input, InputFile source.Text
	// Output is the file after > or, if Appends is set, after >>.
	Output  source.Text
	Appends bool
}

// Scope names the branches, loops and functions that a statement stands in. It is empty for one that always runs.
type Scope string

// anyTime marks the scope of a loop or a function.
const anyTime = "*"

// Covers reports whether the statements of a scope run whenever those of another do.
func (s Scope) Covers(inner Scope) bool { return strings.HasPrefix(string(inner), string(s)) }

// Repeats reports whether the statements are in a loop or a function, and so may also run after those that follow them.
func (s Scope) Repeats() bool { return strings.Contains(string(s), anyTime) }

// Within returns the scope of a statement whose script runs in another scope. The number tells that script from others.
func (s Scope) Within(outer Scope, script int) Scope {
	if s == "" {
		return outer
	}
	return outer + Scope(strconv.Itoa(script)+":") + s
}

// Sometimes is the scope of statements that run under a condition which their script does not show.
const Sometimes Scope = "/"

// inScope reads statements that run only at times.
func (r *reader) inScope(follow func()) {
	outer := r.scope
	r.blocks++
	r.scope += Scope(strconv.Itoa(r.blocks) + "/")
	follow()
	r.scope = outer
}

// isTest reports whether a statement asks a question, so that its failure is no accident.
func isTest(s *syntax.Stmt) bool {
	switch cmd := s.Cmd.(type) {
	case *syntax.TestClause, *syntax.ArithmCmd:
		return true
	case *syntax.BinaryCmd:
		return isTest(cmd.Y) || isTest(cmd.X)
	case *syntax.CallExpr:
		return s.Negated || slices.ContainsFunc(cmd.Args[:min(2, len(cmd.Args))], func(word *syntax.Word) bool {
			return slices.Contains([]string{"[", "test", "grep", "egrep", "command", "which", "cmp"}, word.Lit())
		})
	}
	return s.Negated
}

func (r *reader) addPipeline(commands []Command) {
	if len(commands) > 1 || len(commands[0].Words) > 0 || commands[0].Output.Len() > 0 {
		r.Pipelines = append(r.Pipelines, Pipeline{Commands: commands, Conditional: r.conditions > 0, Scope: r.scope})
	}
}

func (r *reader) command(words []source.Text, redirects []*syntax.Redirect) Command {
	c := Command{Words: words}
	for _, redirect := range redirects {
		switch redirect.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			c.Input = r.body(redirect)
		case syntax.WordHdoc:
			c.Input = source.Concat(r.text(redirect.Word), source.Plain("\n"))
		case syntax.RdrIn:
			c.InputFile = r.text(redirect.Word)
		case syntax.RdrOut, syntax.AppOut, syntax.RdrClob:
			if redirect.N == nil || redirect.N.Value == "1" {
				c.Output, c.Appends = r.text(redirect.Word), redirect.Op == syntax.AppOut
			}
		}
	}
	return c
}

// redirect notes where a group, a loop or the like writes to. Its own pipelines start at an index. If they only print,
// each appends to the file.
func (r *reader) redirect(s *syntax.Stmt, first int) {
	inner := r.Pipelines[first:]
	c := r.command(nil, s.Redirs)
	if c.Output.Len() == 0 {
		return
	}
	if slices.ContainsFunc(inner, func(p Pipeline) bool { return !p.runs("echo", "printf", "cat", "[", "test") }) {
		c.Words = []source.Text{source.Hole("commands", r.slice(s).Span())}
		r.addPipeline([]Command{c})
		return
	}
	for _, p := range inner {
		if !p.runs("[", "test") {
			p.Commands[0].Output, p.Commands[0].Appends = c.Output, true
		}
	}
	r.Pipelines = slices.Insert(r.Pipelines, first, Pipeline{Commands: []Command{c}, Conditional: r.conditions > 0, Scope: r.scope})
}

// runs reports whether the pipeline is one of some programs alone, with no file for its output.
func (p Pipeline) runs(programs ...string) bool {
	c := p.Commands[0]
	return len(p.Commands) == 1 && c.Output.Len() == 0 && len(c.Words) > 0 && slices.Contains(programs, c.Words[0].String())
}
