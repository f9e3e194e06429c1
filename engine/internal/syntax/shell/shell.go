// Package shell works out, without running it, which commands a shell script
// runs and which files it writes. A variable has its value where the script
// leaves no doubt about it; every other expansion is a hole.
package shell

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// The limits on a script.
const (
	// MaxScriptSize is the size in bytes of the longest script that is read.
	MaxScriptSize = 1 << 20
	// MaxDepth is how deep a script's syntax tree may be. Each command of a
	// pipeline or && list counts as two levels.
	MaxDepth = 2000
	// MaxExpansion is how many bytes a script's variables may expand to in all.
	MaxExpansion = 4 << 20
)

// Script is what a script does.
type Script struct {
	// Calls are the simple commands in order, those of every branch and function.
	Calls    []Call
	Heredocs []Heredoc
	// Pipelines are the same commands in order, with what they read and write.
	Pipelines []Pipeline
	// Substitutions are the scripts inside $(...) and backquotes whose commands are not among the calls.
	Substitutions []Substitution
	// Assignments are in order, those of every branch and function.
	Assignments []Assignment
	// Exported names the variables that the script puts into the environment of what it runs.
	Exported []string
	// Err says why the rest of the script was not read.
	Err *source.Error
}

// Call is one run of a program.
type Call struct {
	Words []source.Text
	// Env holds the assignments that stand before the program's name.
	Env []Assignment
	// Inherited holds the exported variables, if the call may run another script or etcd. One whose value is in doubt is a hole.
	Inherited []Assignment
	// Conditional says that the call stands in a branch of an if or a case.
	Conditional bool
	// Cut is the index of the first word after a comment that ends in a backslash, or zero. The parser goes on
	// there, while a shell starts another command.
	Cut   int
	block int
}

// Substitution is a script whose output another uses.
type Substitution struct {
	Text source.Text
	// Conditional is as for a [Call].
	Conditional bool
}

// Assignment gives a variable its value. An array's is its items, joined by spaces.
type Assignment struct {
	Name, Value source.Text
}

// Read follows a script that starts with the given environment.
func Read(script source.Text, env map[string]source.Text) Script {
	// The parser accepts CRLF, but its offsets are then out by one here and there.
	script = source.Concat(script.Split("\r")...)
	statements, err := parse(script)
	r := newReader(script, env, statements)
	r.statements(statements)
	if r.Err == nil {
		r.Err = err
	}
	return r.Script
}

// Words splits a line as the shell splits a command's arguments, except that
// operators such as < and ; are ordinary characters, as they are to xargs.
func Words(line source.Text) []source.Text {
	var f fields
	s := line.String()
	for i := 0; i < len(s); {
		end := i + 1
		switch c := s[i]; {
		case strings.IndexByte(blanks+"\r", c) >= 0:
			f.end()
		case c == '#' && !f.open:
			return f.done()
		case (c == '"' || c == '\'') && strings.IndexByte(s[end:], c) >= 0:
			end += strings.IndexByte(s[end:], c) + 1
			f.add(line.Slice(i+1, end-1))
		case c == '\\':
			if end < len(s) && s[end] != '\n' && s[end] != '\r' {
				end++
				f.add(line.Slice(i+1, end))
			}
		default:
			f.add(line.Slice(i, end))
		}
		i = end
	}
	return f.done()
}

var errTooDeep = fmt.Errorf("the script nests deeper than %d levels", MaxDepth)

// parse returns the statements up to the first fault.
func parse(script source.Text) ([]*syntax.Stmt, *source.Error) {
	start := script.Slice(0, min(1, script.Len())).Span()
	if script.Len() > MaxScriptSize {
		return nil, &source.Error{Span: start, Message: fmt.Sprintf("the script is longer than %d bytes", MaxScriptSize), Limit: true}
	}
	var statements []*syntax.Stmt
	var failure error
	// The parser may yield again after it was told to stop, which a range loop panics at.
	syntax.NewParser().StmtsSeq(depthLimitedReader{strings.NewReader(asUTF8(script.String()))})(func(statement *syntax.Stmt, err error) bool {
		if failure = cmp.Or(failure, err); failure == nil && tooDeep(statement) {
			failure = errTooDeep
		}
		if failure == nil {
			statements = append(statements, statement)
		}
		return failure == nil
	})
	if failure == nil {
		return statements, nil
	}
	if fault, ok := errors.AsType[syntax.ParseError](failure); ok {
		at := min(int(fault.Pos.Offset()), script.Len())
		return statements, &source.Error{Span: script.Slice(at, min(at+1, script.Len())).Span(), Message: fault.Text}
	}
	return statements, &source.Error{Span: start, Message: failure.Error(), Limit: errors.Is(failure, errTooDeep)}
}

// asUTF8 replaces the bytes that the parser refuses and a shell does not, and keeps every offset.
func asUTF8(s string) string {
	if utf8.ValidString(s) {
		return s
	}
	valid := []byte(s)
	for at, r := range s {
		if _, size := utf8.DecodeRuneInString(s[at:]); r == utf8.RuneError && size == 1 {
			valid[at] = '.'
		}
	}
	return string(valid)
}

// depthLimitedReader stops the parser, which recurses without a limit of its own,
// before it can exhaust the stack. The parser reads a small block at a time.
type depthLimitedReader struct{ text *strings.Reader }

func (r depthLimitedReader) Read(block []byte) (int, error) {
	const framesPerLevel = 5
	if runtime.Callers(MaxDepth*framesPerLevel, make([]uintptr, 1)) > 0 {
		return 0, errTooDeep
	}
	return r.text.Read(block)
}

func tooDeep(statement *syntax.Stmt) bool {
	depth, exceeded := 0, false
	syntax.Walk(statement, func(node syntax.Node) bool {
		if node == nil {
			depth--
			return true
		}
		depth++
		exceeded = exceeded || depth > MaxDepth
		return !exceeded
	})
	return exceeded
}
