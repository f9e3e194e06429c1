package edit

import "github.com/kubevet/kubevet/engine/internal/base/source"

// inFlow reports whether the member at an offset stands between brackets.
func (c scanner) inFlow(at int) bool { return c.is(c.before(at), "{[(,") }

// dashBefore returns the offset of the dash that starts the block item at an offset, or -1.
func (c scanner) dashBefore(at int) int {
	if dash := c.before(at); c.is(dash, "-") && dash+1 < at && c.startsLine(dash) {
		return dash
	}
	return -1
}

// flowEnd returns the end of the flow-style member that contains an offset.
func (c scanner) flowEnd(at int) int {
	for depth := 0; ; {
		next := c.after(at)
		switch {
		case next == len(c.s), depth == 0 && c.is(next, ",]}"):
			return at
		case c.is(next, "[{"):
			depth++
		case c.is(next, "]}"):
			depth--
		}
		at = c.token(next)
	}
}

// blockEnd returns the end of the block-style member that starts in a column and contains an offset.
func (c scanner) blockEnd(column, at int) int {
	// A key's list need not be indented.
	listFollows := c.is(at-1, ":") && (c.endsLine(at) || c.is(c.skip(at, blanks), "&"))
	end := c.codeEnd(at)
	for next := c.after(end); next < len(c.s); next = c.after(c.lineEnd(next)) {
		switch indent := c.column(next); {
		case indent > column, indent == column && listFollows && c.isDash(next):
			end = c.codeEnd(next)
		case !c.startsTag(next):
			return end
		}
	}
	return end
}

func (c scanner) isDash(at int) bool { return c.is(at, "-") && c.is(at+1, " \t\r\n") }

// RemoveItem removes the item of a list that starts with a span.
func RemoveItem(item source.Span) ([]Splice, error) {
	if item.IsZero() {
		return nil, ErrNotLiteral
	}
	return scan(item).removeItemAt(item.Start)
}

func (c scanner) removeItemAt(start int) ([]Splice, error) {
	if dash := c.dashBefore(start); dash >= 0 {
		return c.removeItem(start, c.blockEnd(c.column(dash), dash+1))
	}
	if !c.inFlow(start) {
		return nil, ErrLayout
	}
	return c.removeItem(start, c.flowEnd(start))
}

func (c scanner) removeItem(start, end int) ([]Splice, error) {
	if dash := c.dashBefore(start); dash >= 0 {
		return c.removeBlock(dash, end, "[]")
	}
	return c.removeFlow(start, end)
}

// removeBlock removes a member's lines. If it was the only one, an empty
// collection takes its place, since null means something else.
func (c scanner) removeBlock(start, end int, empty string) ([]Splice, error) {
	splices := []Splice{c.removeLines(start, end)}
	next, colon := c.after(end), c.before(start)
	sibling := next < len(c.s) && (c.startsTag(next) || c.column(next) == c.column(start) && c.isDash(next) == c.isDash(start))
	// The colon may also end the item before.
	holder := c.skip(c.lineStart(max(colon, 0)), blanks)
	sibling = sibling || c.isDash(start) && c.isDash(holder) && c.column(holder) == c.column(start)
	if c.is(colon, ":") && !sibling && (c.isDash(start) || len(c.indent(colon)) < c.column(start)) {
		splices = append(splices, c.insert(colon+1, " "+empty))
	}
	return unlessTemplateSyntax(splices...)
}

// removeFlow removes a member between brackets, and one of the commas beside it.
func (c scanner) removeFlow(start, end int) ([]Splice, error) {
	var splices []Splice
	before, after := c.before(start), c.after(end)
	switch {
	case c.is(after, ",") && c.skip(end, blanks) == after:
		end = after + 1
	case c.is(after, ","):
		splices = append(splices, c.remove(after, after+1))
	case c.is(before, ",") && c.skip(before+1, " \t\r\n") == start:
		return unlessTemplateSyntax(c.remove(before, end))
	case c.is(before, ","):
		splices = append(splices, c.remove(before, before+1))
	}
	switch {
	case !c.endsLine(end):
		return unlessTemplateSyntax(append(splices, c.remove(start, c.skip(end, blanks)))...)
	case c.startsLine(start):
		return unlessTemplateSyntax(append(splices, c.removeLines(start, end))...)
	default:
		return unlessTemplateSyntax(append(splices, c.remove(c.skipBack(start, blanks), end))...)
	}
}
