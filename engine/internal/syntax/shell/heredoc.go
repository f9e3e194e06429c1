package shell

import (
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// Heredoc is a text that a script holds in a here-document, or echoes to a file.
type Heredoc struct {
	// Path is the file that is written. It is empty if a program reads the text,
	// as in kubeadm init --config /dev/stdin.
	Path  source.Text
	Body  source.Text
	block int
}

// stage is one command of a pipeline.
type stage struct {
	// emits is the text that the command is given, or echoes.
	emits  source.Text
	echoes bool
	// passes says that the command copies its input to its output, at most filling in placeholders.
	passes bool
	// target is the file that the command writes to.
	target source.Text
}

func (r *reader) stage(c Command) stage {
	s := r.program(c.Words)
	if c.Input.Len() > 0 {
		s.emits = c.Input
	}
	if s.target.Len() == 0 {
		s.target = c.Output
	}
	return s
}

// program says what a command does with text, apart from its redirections.
func (r *reader) program(words []source.Text) stage {
	if len(words) > 0 && words[0].String() == "sudo" {
		words = operands(words[1:])
	}
	if len(words) == 0 {
		return stage{}
	}
	rest := operands(words[1:])
	switch path.Base(words[0].String()) {
	case "cat", "envsubst":
		return stage{passes: true}
	case "tee":
		if len(rest) > 0 {
			return stage{passes: true, target: rest[0]}
		}
	case "echo":
		// Whether echo reads escapes depends on the shell.
		if text := join(rest); !strings.Contains(text.String(), `\n`) {
			return stage{passes: true, echoes: true, emits: source.Concat(text, source.Plain("\n"))}
		}
	}
	return stage{}
}

func operands(args []source.Text) []source.Text {
	for len(args) > 0 && strings.HasPrefix(args[0].String(), "-") {
		args = args[1:]
	}
	return args
}

// follow traces the text that a pipeline starts with to where it ends up.
func (r *reader) follow(stages []stage) {
	doc := Heredoc{Body: stages[0].emits, block: r.block}
	for _, s := range stages {
		if !s.passes {
			break
		}
		if s.target.Len() > 0 {
			doc.Path = s.target
			break
		}
	}
	if stages[0].emits.Len() > 0 && (doc.Path.Len() > 0 || !stages[0].echoes) {
		r.Heredocs = append(r.Heredocs, doc)
	}
}

// body expands a here-document.
func (r *reader) body(redirect *syntax.Redirect) source.Text {
	if redirect.Hdoc == nil {
		return source.Text{}
	}
	// The last part that the parser gives includes the delimiter's line, which is cut off here.
	raw := r.slice(redirect.Hdoc)
	end := strings.LastIndexByte(raw.String(), '\n') + 1
	body := raw.Slice(0, end)
	if !strings.ContainsAny(r.slice(redirect.Word).String(), `"'\`) {
		body = r.expandBody(body, int(redirect.Hdoc.Pos().Offset()), redirect.Hdoc.Parts)
	}
	if redirect.Op != syntax.DashHdoc {
		return body
	}
	var b source.Builder
	at := 0
	for line := range strings.Lines(body.String()) {
		at += len(line)
		b.Write(body.Slice(at-len(strings.TrimLeft(line, "\t")), at))
	}
	return b.Text()
}

// expandBody replaces the expansions in a body that starts at offset in the script.
func (r *reader) expandBody(body source.Text, offset int, parts []syntax.WordPart) source.Text {
	var b source.Builder
	at := 0
	for _, part := range parts {
		start, end := int(part.Pos().Offset())-offset, int(part.End().Offset())-offset
		if _, literal := part.(*syntax.Lit); literal || start < at || end < start || end > body.Len() {
			continue
		}
		b.Write(unescape(body.Slice(at, start), escapesInBody))
		b.Write(r.inBody(part))
		at = end
	}
	b.Write(unescape(body.From(at), escapesInBody))
	return b.Text()
}

// inBody is an expansion in a here-document. One that gives whole lines or nothing, as ${X:+...} may, is a line of its own, indented as its first is.
func (r *reader) inBody(part syntax.WordPart) source.Text {
	value := join(r.expansion(part))
	if p, ok := part.(*syntax.ParamExp); ok && p.Exp != nil && strings.HasSuffix(r.slice(p).String(), "\n}") {
		_, lines, _ := strings.Cut(r.slice(p).String(), p.Exp.Op.String())
		return source.Concat(source.Plain(lines[:len(lines)-len(strings.TrimLeft(lines, " "))]), value, source.Plain("\n"))
	}
	return value
}
