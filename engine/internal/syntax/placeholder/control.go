package placeholder

import (
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// A role is what a template's statement does. It is also the name of the statement's hole.
type role string

const (
	noRole         role = ""
	opens          role = "control flow opens"
	switchesBranch role = "control flow turns" // an else
	closes         role = "control flow closes"
	// other is a statement whose extent is not known.
	other role = "control flow"
)

var rolesByHole = sync.OnceValue(func() map[string]role {
	roles := map[string]role{}
	for _, r := range []role{opens, switchesBranch, closes, other} {
		roles[source.Hole(string(r), source.Span{}).String()] = r
	}
	return roles
})

func (t token) isStatement() bool {
	return t.treatment == fill && slices.Contains([]role{opens, switchesBranch, closes, other}, role(t.name))
}

// roleOf knows the keywords of Go templates, Terraform and Jinja, and the sections of Mustache.
func roleOf(action string) role {
	action = strings.TrimLeft(action, "-+~ \t\r\n")
	switch leadingWord(action) {
	case "if", "range", "with", "define", "block", "for":
		return opens
	case "else", "elif":
		return switchesBranch
	case "end", "endif", "endfor":
		return closes
	}
	if len(action) > 1 && isWordByte(action[1]) {
		switch action[0] {
		case '#', '^':
			return opens
		case '/':
			return closes
		}
	}
	return noRole
}

type statement struct {
	role       role
	start, end int
}

func statements(text string) iter.Seq[statement] {
	return func(yield func(statement) bool) {
		for at := 0; ; {
			start, end := source.FindHole(text[at:])
			if start < 0 {
				return
			}
			if r := rolesByHole()[text[at+start:at+end]]; r != noRole && !yield(statement{r, at + start, at + end}) {
				return
			}
			at += end
		}
	}
}

// ControlFlow counts the template statements, such as {{ if }}, that Replace
// found in a text, and returns the place of the first. A text with any is not
// one configuration but several, and cannot be read as it stands.
func ControlFlow(text source.Text) (count int, first source.Span) {
	for s := range statements(text.String()) {
		if count++; count == 1 {
			first = text.Slice(s.start, s.end).Span()
		}
	}
	return count, first
}

// Block is an if, a range or the like, from the start of its first statement to the end of its last.
type Block struct{ Start, End int }

// Blocks returns the outermost blocks of a text, and whether all its statements pair up.
func Blocks(text string) (blocks []Block, paired bool) {
	if _, paired := blocksWithoutElse(text); !paired {
		return nil, false
	}
	depth := 0
	for s := range statements(text) {
		if s.role == opens && depth == 0 {
			blocks = append(blocks, Block{Start: s.start})
		}
		blocks[len(blocks)-1].End = s.end
		depth += map[role]int{opens: 1, closes: -1}[s.role]
	}
	return blocks, true
}

// OutsideBlocks returns the text that a template writes regardless of its variables, with a hole in place of each if,
// range or other block. A block that holds whole documents and has no else keeps its content. It reports false if the
// statements do not pair up.
func OutsideBlocks(text source.Text) (source.Text, bool) {
	var b source.Builder
	var open statement
	// depth counts the blocks that are being passed over.
	copied, depth := 0, 0
	plain, paired := blocksWithoutElse(text.String())
	if !paired {
		return text, false
	}
	for s := range statements(text.String()) {
		switch {
		case depth == 0 && s.role == opens && plain[s.start] && startsDocument(text.String()[s.end:]), depth == 0 && s.role == closes:
			b.Write(text.Slice(copied, s.start))
			copied = s.end
		case s.role == opens:
			if depth++; depth == 1 {
				open = s
			}
		case s.role == closes:
			if depth--; depth == 0 {
				b.Write(text.Slice(copied, open.start))
				b.Write(holeForBlock(text.Slice(open.start, open.end), text.String()[open.end:s.start], text.String()[s.end:]))
				copied = s.end
			}
		}
	}
	b.Write(text.From(copied))
	return b.Text(), true
}

// blocksWithoutElse returns the starts of the blocks that have no else, and whether all statements pair up.
func blocksWithoutElse(text string) (plain map[int]bool, paired bool) {
	plain = map[int]bool{}
	var open []int
	for s := range statements(text) {
		switch {
		case s.role == opens:
			plain[s.start], open = true, append(open, s.start)
		case s.role == other || len(open) == 0:
			return nil, false
		case s.role == switchesBranch:
			delete(plain, open[len(open)-1])
		default:
			open = open[:len(open)-1]
		}
	}
	return plain, len(open) == 0
}

// startsDocument reports whether a YAML document starts in the text after a statement. It skips blank lines, comments
// and lines that start with a hole.
func startsDocument(after string) bool {
	for line := range strings.Lines(after[:min(len(after), maxLength)]) {
		if trimmed := strings.TrimSpace(line); trimmed != "" && trimmed[0] != '#' && !source.StartsWithHole(trimmed) {
			return strings.HasPrefix(line, "apiVersion:") || strings.HasPrefix(line, "kind:") || strings.HasPrefix(line, "---")
		}
	}
	return false
}

// holeForBlock returns the hole that replaces a block. If the block's body ends in a backslash, one is added after the
// hole, so that the command line still continues on the next line.
func holeForBlock(opener source.Text, body, after string) source.Text {
	hole := source.Hole("block", opener.Span())
	body = strings.TrimSpace(strings.Join(source.Literals(body), ""))
	if rest := strings.TrimLeft(after, " \t\r"); strings.HasSuffix(body, `\`) && strings.HasPrefix(rest, "\n") {
		return source.Concat(hole, source.Plain(` \`))
	}
	return hole
}
