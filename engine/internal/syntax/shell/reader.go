package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// reader follows a script's statements in order.
type reader struct {
	Script
	script source.Text
	vars   variables

	functions     map[string]bool
	setByFunction map[string]bool
	// volatile names are never certain: a command such as read changes them.
	volatile      map[string]bool
	functionCalls int
	conditions    int
	expanded      int
	// block is the number of the current block, and blocks is how many have been started. exits counts the statements,
	// such as exit and break, that leave a block early.
	block, blocks, exits int
	// scope is that of the statement being read.
	scope Scope
	// exportsAll says that set -a is in force.
	exportsAll bool
}

func newReader(script source.Text, env map[string]source.Text, statements []*syntax.Stmt) *reader {
	r := &reader{
		script: script, vars: variables{inherited: env},
		functions: map[string]bool{}, setByFunction: map[string]bool{}, volatile: map[string]bool{},
	}
	var functionEnd uint
	for _, statement := range statements {
		for node := range syntax.Preorder(statement) {
			visitIndirectWrites(node, func(name string) { r.volatile[name] = true })
			switch node := node.(type) {
			case *syntax.FuncDecl:
				if node.Name != nil {
					r.functions[node.Name.Value] = true
				}
				functionEnd = max(functionEnd, node.End().Offset())
			case *syntax.Assign:
				if node.Name != nil && node.Pos().Offset() < functionEnd {
					r.setByFunction[node.Name.Value] = true
				}
			}
		}
	}
	return r
}

func (r *reader) statements(list []*syntax.Stmt) {
	for _, statement := range list {
		r.statement(statement)
	}
}

func (r *reader) statement(s *syntax.Stmt) {
	first := len(r.Pipelines)
	switch cmd := s.Cmd.(type) {
	case *syntax.CallExpr:
		r.pipeline([]*syntax.Stmt{s})
	case *syntax.DeclClause:
		exports, arrays := cmd.Variant.Value == "export", false
		for _, a := range cmd.Args {
			if a.Name == nil {
				exports = exports || a.Value != nil && isOption(a.Value, 'x')
				arrays = arrays || a.Value != nil && isOption(a.Value, 'a')
			} else if exports {
				r.Exported = append(r.Exported, a.Name.Value)
			}
			r.assign(a)
			// The shell reads a string that is declared as an array once more.
			if arrays && a.Name != nil && a.Value != nil {
				r.set(a.Name.Value, nil)
			}
		}
	case *syntax.BinaryCmd:
		if stages := stagesOf(s, nil); len(stages) > 1 {
			r.branch(func() { r.pipeline(stages) })
			return
		}
		r.statement(cmd.X)
		second := func() { r.branch(func() { r.inBlock(func() { r.statement(cmd.Y) }) }) }
		if cmd.Op == syntax.OrStmt || isTest(cmd.X) {
			r.inScope(second)
		} else {
			second()
		}
	case *syntax.Block:
		r.statements(cmd.Stmts)
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			r.statement(cmd.Stmt)
		}
	case *syntax.Subshell:
		r.branch(func() { r.statements(cmd.Stmts) })
	case *syntax.IfClause:
		for clause := cmd; clause != nil; clause = clause.Else {
			r.conditional(clause.Cond, clause.Then)
		}
	case *syntax.CaseClause:
		for _, item := range cmd.Items {
			r.conditional(nil, item.Stmts)
		}
	case *syntax.WhileClause:
		r.repeated(func() { r.statements(cmd.Cond); r.statements(cmd.Do) })
	case *syntax.ForClause:
		r.repeated(func() { r.statements(cmd.Do) })
	case *syntax.FuncDecl:
		r.repeated(func() { r.statement(cmd.Body) })
	}
	if _, simple := s.Cmd.(*syntax.CallExpr); !simple && len(s.Redirs) > 0 {
		r.redirect(s, first)
	}
}

func (r *reader) conditional(condition, then []*syntax.Stmt) {
	r.conditions++
	r.branch(func() {
		r.inBlock(func() { r.statements(condition) })
		r.inScope(func() { r.inBlock(func() { r.statements(then) }) })
	})
	r.conditions--
}

// isOption reports whether a word is a group of short options with the given one.
func isOption(word *syntax.Word, letter rune) bool {
	return strings.HasPrefix(word.Lit(), "-") && strings.ContainsRune(word.Lit(), letter)
}

// stagesOf appends the commands of a pipeline.
func stagesOf(s *syntax.Stmt, stages []*syntax.Stmt) []*syntax.Stmt {
	if pipe, ok := s.Cmd.(*syntax.BinaryCmd); ok && (pipe.Op == syntax.Pipe || pipe.Op == syntax.PipeAll) {
		return stagesOf(pipe.Y, stagesOf(pipe.X, stages))
	}
	return append(stages, s)
}

func (r *reader) pipeline(statements []*syntax.Stmt) {
	var stages []stage
	var commands []Command
	for _, s := range statements {
		if call, ok := s.Cmd.(*syntax.CallExpr); ok {
			c := r.command(r.call(call), s.Redirs)
			stages, commands = append(stages, r.stage(c)), append(commands, c)
		} else {
			r.statement(s)
			stages, commands = append(stages, stage{}), append(commands, Command{Words: []source.Text{source.Hole("commands", r.slice(s).Span())}})
		}
	}
	r.addPipeline(commands)
	r.follow(stages)
}

// call notes what a simple command does, and returns its words.
func (r *reader) call(call *syntax.CallExpr) []source.Text {
	if len(call.Args) == 0 {
		for _, a := range call.Assigns {
			r.assign(a)
		}
		return nil
	}
	c := Call{Conditional: r.conditions > 0, block: r.block}
	for i, word := range call.Args {
		if c.Cut == 0 && i > 0 && hasComment(r.between(call.Args[i-1].End(), word.Pos()).String()) {
			c.Cut = len(c.Words)
		}
		c.Words = append(c.Words, r.fields(word)...)
	}
	for _, a := range call.Assigns {
		c.Env = append(c.Env, Assignment{Name: r.slice(a.Name), Value: r.text(a.Value)})
	}
	if slices.ContainsFunc(c.Words, readsEnvironment) {
		c.Inherited = r.inherited(call)
	}
	switch name := call.Args[0].Lit(); {
	case r.functions[name]:
		r.functionCalls++
		// The function may be one that exits.
		if r.exits > 0 {
			r.exits++
			r.startBlock()
		}
	case name == "exit" || name == "return" || name == "continue" || name == "break":
		r.exits++
		r.startBlock()
		r.Calls = append(r.Calls, c)
	case name == "set":
		r.exportsAll = r.exportsAll || slices.ContainsFunc(call.Args, func(word *syntax.Word) bool { return isOption(word, 'a') || word.Lit() == "allexport" })
		r.Calls = append(r.Calls, c)
	case name == "source" || name == "." || name == "eval":
		r.vars = variables{sourced: true}
	case len(c.Words) > 0:
		r.Calls = append(r.Calls, c)
	}
	return c.Words
}

// hasComment reports whether what stands between two words holds a comment.
func hasComment(gap string) bool {
	for line := range strings.Lines(gap) {
		if strings.HasPrefix(strings.TrimSpace(line), "#") {
			return true
		}
	}
	return false
}

// readsEnvironment reports a word that may run another script, or etcd, which takes its settings from variables.
func readsEnvironment(word source.Text) bool {
	name := path.Base(word.String())
	return name == "etcd" || name == "sh" || name == "bash" || strings.HasSuffix(name, ".sh")
}

// inherited returns the variables that are exported at a call. Of very many, it returns the last ones.
func (r *reader) inherited(call *syntax.CallExpr) (env []Assignment) {
	const most = 200
	for _, name := range r.Exported[max(0, len(r.Exported)-most):] {
		value := source.Hole(name, r.slice(call.Args[0]).Span())
		if items, known := r.lookup(name); known && len(items) == 1 && !r.volatile[name] {
			value = items[0]
		}
		env = append(env, Assignment{Name: source.Plain(name), Value: value})
	}
	return env
}

func (r *reader) slice(node syntax.Node) source.Text {
	return r.between(node.Pos(), node.End())
}

func (r *reader) between(from, to syntax.Pos) source.Text {
	end := min(int(to.Offset()), r.script.Len())
	return r.script.Slice(min(int(from.Offset()), end), end)
}
