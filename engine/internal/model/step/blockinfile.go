package step

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// blockInFile is Ansible's blockinfile.
type blockInFile struct {
	// block is empty if the step takes the block out.
	block      source.Text
	begin, end source.Text
	position   position
	// blankBefore and blankAfter say that an empty line is to stand there.
	blankBefore, blankAfter bool
}

func newBlockInFile(a *arguments) edit {
	position, valid := a.position()
	if !valid {
		return nil
	}
	marker := a.textOr("marker", "# {mark} ANSIBLE MANAGED BLOCK").Split("{mark}")
	b := blockInFile{
		begin:    source.Concat(source.Join(marker, a.textOr("marker_begin", "BEGIN").String()), newline),
		end:      source.Concat(source.Join(marker, a.textOr("marker_end", "END").String()), newline),
		position: position,
	}
	if a.present() {
		b.block, _ = a.text("block", "content")
		b.blankBefore, b.blankAfter = a.flag("prepend_newline", false), a.flag("append_newline", false)
	}
	return b
}

func (b blockInFile) apply(before source.Text) (source.Text, bool) {
	lines := linesOf(before)
	first, last := lastIndex(lines, b.begin), lastIndex(lines, b.end)
	at := min(first, last)
	switch {
	case at >= 0:
		lines = slices.Delete(lines, at, max(first, last)+1)
	case b.position.isLoose(lines) && b.block.Len() > 0:
		return b.position.unknownBeside(lines, b.block), true
	default:
		at = min(b.place(before, lines), len(lines))
	}
	var added []source.Text
	if at > 0 {
		if lines[at-1] = terminated(lines[at-1]); b.blankBefore && lines[at-1].Len() > 1 {
			added = append(added, newline)
		}
	}
	if b.block.Len() > 0 {
		added = append(added, b.begin, terminated(b.block), b.end)
	}
	if b.blankAfter && at < len(lines) && lines[at].String() != "\n" {
		added = append(added, newline)
	}
	return source.Concat(slices.Insert(lines, at, added...)...), true
}

// place returns the index of the line before which a new block goes.
func (b blockInFile) place(text source.Text, lines []source.Text) int {
	anchor, after := b.position.anchor, 1
	if b.position.before {
		after = 0
	}
	switch {
	case anchor == nil:
		return after * len(lines)
	case hasMultilineFlag(anchor.written):
		if found := anchor.find(text.String(), 1); len(found) > 0 {
			return strings.Count(text.String()[:found[0][after]], "\n") + after
		}
	default:
		for i, line := range slices.Backward(lines) {
			if anchor.matches(line) {
				return i + after
			}
		}
	}
	return len(lines)
}

func (b blockInFile) added() source.Text {
	if b.block.Len() == 0 {
		return b.block
	}
	return b.position.added(b.block)
}

func lastIndex(lines []source.Text, wanted source.Text) int {
	for i, line := range slices.Backward(lines) {
		if line.String() == wanted.String() {
			return i
		}
	}
	return -1
}
