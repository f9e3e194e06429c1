package report

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/kubevet/kubevet/engine"
)

// noContext heads a patch that git would otherwise refuse. git and patch pass over the line.
const noContext = "# Some changes have no context, as a secret follows them. Use git apply --unidiff-zero, or patch -p1.\n"

// Patch writes fixed files as a unified diff, for git apply or patch -p1. Unlike every other report
// it holds their raw text, with its control characters. Its context stops short of the lines that hold secrets.
func Patch(w io.Writer, files []engine.FixedFile, o Options) error {
	var head string
	var body strings.Builder
	for _, file := range files {
		name, old := o.path(file.Path), string(file.Old)
		diff, err := udiff.ToUnifiedDiff(patchName("a/"+name), patchName("b/"+name), old, udiff.Lines(old, string(file.New)), udiff.DefaultContextLines)
		if err != nil {
			return err
		}
		c := cutter{file: file, lines: strings.Count(strings.TrimSuffix(old, "\n"), "\n") + 1}
		for _, hunk := range diff.Hunks {
			if err := c.cut(hunk); err != nil {
				return fmt.Errorf("%s:%w", name, err)
			}
		}
		if len(c.hunks) > 0 {
			fmt.Fprintf(&body, "--- %s\n+++ %s\n%s", diff.From, diff.To, strings.Join(c.hunks, ""))
		}
		if c.unanchored {
			head = noContext
		}
	}
	_, err := io.WriteString(w, head+body.String())
	return err
}

// cutter takes the private lines out of a file's hunks.
type cutter struct {
	file  engine.FixedFile
	lines int
	hunks []string
	// growth is how many lines the hunks so far have added.
	growth int
	// unanchored says that a hunk has no line after its changes, which git takes for the end of the file.
	unanchored bool
}

func isChange(line udiff.Line) bool { return line.Kind != udiff.Equal }

// cut splits a hunk at its private lines. It keeps a doubtful one that git needs as the line after a change.
func (c *cutter) cut(hunk *udiff.Hunk) error {
	first, start, number := hunk.FromLine, 0, hunk.FromLine
	for i, line := range hunk.Lines {
		if line.Kind == udiff.Insert {
			continue
		}
		_, isSecret := slices.BinarySearch(c.file.SecretLines, number)
		_, isDoubtful := slices.BinarySearch(c.file.DoubtfulLines, number)
		if isSecret && isChange(line) {
			return fmt.Errorf("%d: a patch would show the secret on this line; use --fix", number)
		}
		if number++; isSecret || isDoubtful && !isChange(line) && (i == 0 || !isChange(hunk.Lines[i-1])) {
			c.add(hunk.Lines[start:i], first, false)
			first, start = number, i+1
		}
	}
	c.add(hunk.Lines[start:], first, number > c.lines)
	return nil
}

// add writes the hunk of some lines that start at a line of the old file, if any of them changes.
func (c *cutter) add(lines []udiff.Line, first int, endsFile bool) {
	leading, trailing := slices.IndexFunc(lines, isChange), 0
	if leading < 0 {
		return
	}
	for !isChange(lines[len(lines)-1-trailing]) {
		trailing++
	}
	if !endsFile {
		// patch takes less context after a change than before it for the end of the file.
		surplus := max(leading-trailing, 0)
		lines, first = lines[surplus:], first+surplus
		c.unanchored = c.unanchored || trailing == 0
	}
	var text strings.Builder
	count := map[udiff.OpKind]int{}
	for _, line := range lines {
		count[line.Kind]++
		text.WriteString(map[udiff.OpKind]string{udiff.Equal: " ", udiff.Delete: "-", udiff.Insert: "+"}[line.Kind] + line.Content)
		if !strings.HasSuffix(line.Content, "\n") {
			text.WriteString("\n\\ No newline at end of file\n")
		}
	}
	before, after := count[udiff.Equal]+count[udiff.Delete], count[udiff.Equal]+count[udiff.Insert]
	c.hunks = append(c.hunks, fmt.Sprintf("@@ -%s +%s @@\n%s", lineRange(first, before), lineRange(first+c.growth, after), &text))
	c.growth += after - before
}

// lineRange writes one side of a hunk's header. A side without lines is named by the line before it.
func lineRange(first, count int) string {
	switch count {
	case 0:
		return fmt.Sprint(first-1, ",0")
	case 1:
		return strconv.Itoa(first)
	}
	return fmt.Sprint(first, ",", count)
}

// patchName writes a file's name as git does.
func patchName(name string) string {
	if strconv.Quote(name) == `"`+name+`"` {
		if strings.Contains(name, " ") {
			return name + "\t"
		}
		return name
	}
	var quoted []byte
	for _, b := range []byte(name) {
		if b < ' ' || b > '~' || b == '"' || b == '\\' {
			quoted = fmt.Appendf(quoted, `\%03o`, b)
		} else {
			quoted = append(quoted, b)
		}
	}
	return `"` + string(quoted) + `"`
}
