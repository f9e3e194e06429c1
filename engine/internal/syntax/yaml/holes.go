package yaml

import (
	"sort"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// A gap is a run of lines that hold only holes. Such lines may be filled with
// any number of members, so they are taken out before parsing, and the maps and
// lists that they could add to are open.
type gap struct {
	// next is the offset of the first content after the gap.
	next   int
	indent int
	text   source.Text
}

// gaps are in the order of the text.
type gaps []gap

// within returns the first gap that ends after start and no later than end.
func (g gaps) within(start, end int) *gap {
	i := sort.Search(len(g), func(i int) bool { return g[i].next > start })
	if i == len(g) || g[i].next > end {
		return nil
	}
	return &g[i]
}

func (g gaps) before(content int) *gap { return g.within(content-1, content) }

// gapFrom returns the gap between an offset and the next content.
func (c *converter) gapFrom(at int) *gap {
	if len(c.gaps) == 0 {
		return nil
	}
	next := skipBlank(c.src, at)
	if strings.HasPrefix(c.src[next:], ",") {
		next = skipBlank(c.src, next+1)
	}
	return c.gaps.before(next)
}

// gapBefore reports whether a gap precedes the first member of a map or list.
func (c *converter) gapBefore(start int, flow bool) bool {
	if flow {
		return c.gapFrom(min(start+1, len(c.src))) != nil
	}
	return c.gaps.before(start) != nil
}

// gapAfter reports whether a gap that could hold siblings follows the member
// just converted. A gap that is indented further belongs to the member.
func (c *converter) gapAfter(member *Node, column int) bool {
	hole := c.gapFrom(c.end)
	if hole == nil {
		return false
	}
	return hole.indent <= column || !member.Open && member.Raw.String() != hole.text.String()
}

// columnOf returns the indentation of a block map or list. Only gaps need it, so it is 0 if there are none.
func (c *converter) columnOf(start int, flow bool) int {
	if flow || len(c.gaps) == 0 {
		return 0
	}
	return start - 1 - strings.LastIndexByte(c.src[:start], '\n')
}

// holeLines rewrites a text line by line.
type holeLines struct {
	out  source.Builder
	gaps gaps
	// pending are the lines of holes since the last content, and the blank lines among them.
	pending []source.Text
	// parent is the indentation of the key of the block scalar that is being
	// read, or -1; content is that of its first line, or 0 before that.
	parent, content int
}

// withoutHoleLines takes out the lines of holes, except in block scalars,
// where it indents them so that they stay inside.
func withoutHoleLines(text source.Text) (source.Text, gaps) {
	if text.Known() {
		return text, nil
	}
	h := holeLines{parent: -1}
	at := 0
	for s := range strings.Lines(text.String()) {
		line := text.Slice(at, at+len(s))
		at += len(s)
		if onlyHoles(s) || strings.TrimSpace(s) == "" || IsBlank(s) && !h.inBlock(s) {
			h.pending = append(h.pending, line)
		} else {
			h.write(line)
		}
	}
	h.write(text.From(at))
	return h.out.Text(), h.gaps
}

func (h *holeLines) inBlock(line string) bool {
	return h.parent >= 0 && indentOf(line) > h.parent && indentOf(line) >= h.content
}

// write adds a line of content. Only now is it clear whether the pending lines are inside a block scalar or form a gap.
func (h *holeLines) write(line source.Text) {
	s := line.String()
	inside := h.inBlock(s)
	if inside && h.content == 0 {
		h.content = indentOf(s)
	}
	var found *gap
	for _, pending := range h.pending {
		if indent := indentOf(pending.String()); !h.flush(pending, inside) && (found == nil || indent < found.indent) {
			found = &gap{indent: indent, text: pending.TrimSpace()}
		}
	}
	h.pending = h.pending[:0]
	if found != nil {
		found.next = h.out.Len() + skipBlank(s, 0)
		h.gaps = append(h.gaps, *found)
	}
	h.out.Write(line)
	if !inside {
		h.parent, h.content = blockParent(s), 0
	}
}

// flush writes a pending line, and reports false if the line becomes a gap. An unindented hole after a block scalar may
// or may not belong to the block, so it is both written into the block and reported as a gap.
func (h *holeLines) flush(line source.Text, inside bool) bool {
	s, indent := line.String(), indentOf(line.String())
	if IsBlank(s) {
		if !inside && strings.TrimSpace(s) != "" {
			h.parent = -1
		}
		h.out.Write(line)
		return true
	}
	belongs := h.parent >= 0 && (inside || indent > h.parent || h.content == 0)
	if belongs || h.parent >= 0 && indent == 0 {
		if h.content == 0 {
			h.content = max(indent, h.parent+1)
		}
		h.out.WritePlain(strings.Repeat(" ", max(min(h.content, maxIndent)-indent, 0)))
		h.out.Write(line)
	}
	return belongs
}

// maxIndent keeps the rewritten text in proportion to the original.
const maxIndent = 2 * MaxDepth

// onlyHoles reports whether a line holds holes, and besides at most a comment.
func onlyHoles(line string) bool {
	line = strings.TrimSpace(line)
	if !source.StartsWithHole(line) {
		return false
	}
	code, _, _ := strings.Cut(line, " #")
	return strings.TrimSpace(strings.Join(source.Literals(code), "")) == ""
}

// blockParent returns the indentation of the key or dash on a line that starts
// a block scalar, and -1 for any other line.
func blockParent(line string) int {
	code, _, _ := strings.Cut(line, " #")
	code = strings.TrimRight(strings.TrimRight(code, " \t\r\n"), "+-0123456789")
	if !strings.HasSuffix(code, " |") && !strings.HasSuffix(code, " >") {
		return -1
	}
	dashes := len(code) - len(strings.TrimLeft(code, " -"))
	if strings.Contains(code[dashes:], ": ") {
		return dashes
	}
	return strings.LastIndexByte(code[:dashes], '-')
}
