package step

import (
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// sed is a program for GNU sed.
type sed struct {
	commands []sedCommand
	// quiet says that lines are printed only on demand.
	quiet bool
	// unsure says that what the program would change becomes unknown.
	unsure bool
}

type sedCommand struct {
	// from is nil for every line, and to is nil unless the command has a range.
	from, to *address
	negated  bool
	name     byte
	// end is the index of the command after a block, for {.
	end int
	// text is that of a, i and c, with its line end.
	text source.Text
	// finder, with, nth, global and prints are those of s.
	finder         *pattern
	with           replacement
	nth            int
	global, prints bool
}

// address picks lines: by a pattern, as the last one, by number or, at the end of a range, by their count.
type address struct {
	finder         *pattern
	last, relative bool
	line           int
}

func (a *address) isLoose() bool { return a != nil && a.finder != nil && a.finder.loose }

// sedRun is the state of a program that runs.
type sedRun struct {
	sed
	lines []source.Text
	// number is that of the current line, counted from 1.
	number int
	space  source.Text
	// pending is printed after the current line.
	pending []source.Text
	// since has, for each command whose range is open, the number of the line that opened it.
	since map[int]int
	out   source.Builder
	// unended says that the output lacks the line end that the input lacked.
	unended, failed bool
}

// maxSedWork bounds the product of a program's commands and a file's bytes.
const maxSedWork = 16 * source.MaxFileSize

func (s sed) apply(before source.Text) (source.Text, bool) {
	if len(s.commands)*before.Len() > maxSedWork || s.unsure && s.quiet {
		return before, false
	}
	r := sedRun{sed: s, lines: linesOf(before), since: map[int]int{}}
	for i, c := range s.commands {
		if c.to != nil && *c.from == (address{}) {
			r.since[i] = 0 // as in 0,/x/
		}
	}
	for !r.failed && r.read() {
		if r.cycle() && !s.quiet {
			r.print()
		}
		r.flush()
	}
	return settle(r.out.Text()), !r.failed
}

func (r *sedRun) read() bool {
	if r.number == len(r.lines) {
		return false
	}
	r.space = chomped(r.lines[r.number])
	r.number++
	return true
}

func (r *sedRun) write(text source.Text) {
	if r.unended {
		r.out.Write(newline)
	}
	r.out.Write(text)
	r.unended, r.failed = false, r.failed || r.out.Len() > source.MaxFileSize
}

func (r *sedRun) print() {
	r.write(r.space)
	if r.unended = !strings.HasSuffix(r.lines[r.number-1].String(), "\n"); !r.unended {
		r.out.Write(newline)
	}
}

func (r *sedRun) flush() {
	for _, text := range r.pending {
		r.write(text)
	}
	r.pending = nil
}

// cycle runs the commands on the current line, and reports whether it is kept.
func (r *sedRun) cycle() bool {
	for i := 0; i < len(r.commands) && !r.failed; i++ {
		c := r.commands[i]
		selected := r.selects(i)
		switch {
		case c.from.isLoose() && selected, r.unsure && selected != c.negated && strings.IndexByte("sdcai", c.name) >= 0:
			r.perhaps(c)
		case selected != c.negated:
			if more, kept := r.run(i); !more {
				return kept
			}
		case c.name == '{':
			i = c.end - 1
		}
	}
	return true
}

// selects reports whether the addresses of a command pick the current line.
func (r *sedRun) selects(index int) bool {
	c := r.commands[index]
	if c.to == nil {
		return c.from == nil || r.isAt(c.from)
	}
	since, open := r.since[index]
	if !open {
		if !r.isAt(c.from) {
			return false
		}
		since, r.since[index] = r.number, r.number
	}
	last := c.to.line
	if c.to.relative {
		last += since
	}
	if c.to.finder != nil && open && r.isAt(c.to) || c.to.last && r.isAt(c.to) || c.to.finder == nil && !c.to.last && r.number >= last {
		delete(r.since, index)
	}
	return true
}

func (r *sedRun) isAt(a *address) bool {
	if a.finder != nil {
		return a.finder.matches(r.space)
	}
	return a.last && r.number == len(r.lines) || r.number == a.line
}

// run carries out a command. It reports whether the cycle goes on and, if not, whether the line is kept.
func (r *sedRun) run(index int) (more, kept bool) {
	switch c := r.commands[index]; c.name {
	case 's':
		r.substitute(c)
	case 'a':
		r.pending = append(r.pending, c.text)
	case 'i':
		r.write(c.text)
	case 'c':
		if _, open := r.since[index]; !open {
			r.write(c.text)
		}
		return false, false
	case 'd':
		return false, false
	case 'p':
		r.print()
	case 'b':
		return false, true
	case 'n', 'N':
		if r.number == len(r.lines) {
			return false, true
		}
		previous := r.space
		if c.name == 'n' && !r.quiet {
			r.print()
		}
		if r.flush(); r.read() && c.name == 'N' {
			r.space = source.Concat(previous, newline, r.space)
		}
	}
	return true, true
}

// matches returns those that an s command replaces.
func (c sedCommand) matches(line source.Text) []match {
	found := c.finder.find(line.String(), -1)
	if c.finder.loose {
		return found
	}
	if found = found[min(c.nth-1, len(found)):]; c.global {
		return found
	}
	return found[:min(1, len(found))]
}

func (r *sedRun) substitute(c sedCommand) {
	found := c.matches(r.space)
	if len(found) == 0 {
		return
	}
	var ok bool
	if r.space, ok = substitute(r.space, c.finder, found, c.with); !ok {
		r.failed = true
	}
	if c.prints {
		r.print()
	}
}

// perhaps makes unknown what a command would do, as it cannot be told whether it is run on the line.
func (r *sedRun) perhaps(c sedCommand) {
	gap := gapLike(c.text)
	switch c.name {
	case 's':
		if found := c.matches(r.space); c.finder.loose {
			r.space = blurMatches(r.space, found)
		} else {
			r.space = blurChanges(r.space, found, c.with)
		}
	case 'd', 'c':
		r.space = blurLine(r.space)
	case 'a':
		r.pending = append(r.pending, gap)
	case 'i':
		r.write(gap)
	default:
		r.failed = true
	}
}

func (s sed) added() source.Text {
	var b source.Builder
	for _, c := range s.commands {
		lines := c.text
		if c.name == 's' {
			lines = terminated(c.with.added(c.finder, false))
		}
		if c.from != nil && c.from.finder != nil && !c.negated {
			if lines = withoutRepeats(lines, c.from.finder); c.name == 'a' && c.to == nil {
				lines = below(c.from.finder, lines)
			}
		}
		b.Write(lines)
		// The lines of two commands are not neighbours.
		if b.Len() > 0 && len(s.commands) > 1 {
			b.Write(OtherLines(c.text.Span()))
		}
	}
	return b.Text()
}
