package edit

import (
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// Entry is a key and its value in YAML or JSON.
type Entry struct {
	scanner
	// start and keyEnd enclose the key with its quotes, and value is the offset after the colon.
	start, keyEnd, value int
	flow                 bool
}

// EntryOf returns the entry that has a text as its key, if that is how the text is written.
func EntryOf(key source.Text) (Entry, bool) {
	if key.Len() == 0 || !key.Literal() {
		return Entry{}, false
	}
	return scan(key.Span()).entry(key.Span().Start, key.Span().End)
}

// EntryFor returns the entry with the given key that has a text as its value, if that is how the text is written.
func EntryFor(key string, value source.Text) (Entry, bool) {
	if !value.Literal() {
		return Entry{}, false
	}
	c := scan(value.Span())
	colon := c.before(c.skipBack(value.Span().Start, `"'`))
	end := c.skipBack(max(colon, 0), " \t\"'")
	if !c.is(colon, ":") || !strings.HasSuffix(c.s[:end], key) {
		return Entry{}, false
	}
	return c.entry(end-len(key), end)
}

func (c scanner) entry(start, end int) (Entry, bool) {
	quoted := c.is(start-1, `"'`) && c.is(end, c.s[start-1:start])
	if quoted {
		start, end = start-1, end+1
	}
	colon := c.skip(end, blanks)
	e := Entry{scanner: c, start: start, keyEnd: end, value: colon + 1, flow: c.inFlow(start)}
	placed := e.flow || c.startsLine(start) || c.dashBefore(start) >= 0
	return e, placed && c.is(colon, ":") && (quoted || c.is(e.value, blanks) || c.endsLine(e.value))
}

// end returns the offset after the value.
func (e Entry) end() int {
	if e.flow {
		return e.flowEnd(e.value)
	}
	return e.blockEnd(e.column(e.start), e.value)
}

// HasStatements reports whether a template's branches or loops may add to the value.
func (e Entry) HasStatements() bool { return HasStatements(e.s[e.start:e.end()]) }

// Remove removes the entry from its map.
func (e Entry) Remove() ([]Splice, error) {
	end := e.end()
	switch next := e.after(end); {
	case e.flow:
		return e.removeFlow(e.start, end)
	case e.startsLine(e.start):
		return e.removeBlock(e.start, end, "{}")
	case next < len(e.s) && e.column(next) == e.column(e.start):
		// The next entry takes over the item's dash.
		return unlessTemplateSyntax(e.insert(e.lineStart(e.start), e.comments(e.start, next)), e.remove(e.start, next))
	default:
		return unlessTemplateSyntax(e.replace(e.start, end, "{}"))
	}
}

// RemoveItem removes the map that holds the entry from its list.
func (e Entry) RemoveItem() ([]Splice, error) {
	start, ok := e.mapStart()
	if !ok {
		return nil, ErrLayout
	}
	return e.removeItemAt(start)
}

// mapStart finds the beginning of the entry's map, if that is an item of a list.
func (e Entry) mapStart() (int, bool) {
	if e.flow {
		brace := strings.LastIndexByte(e.s[:e.start], '{')
		return brace, brace >= 0 && e.flowEnd(brace) > e.start
	}
	column := e.column(e.start)
	for at := e.start; e.column(at) >= column; {
		if e.column(at) == column && e.dashBefore(at) >= 0 {
			return at, true
		}
		above := e.before(e.lineStart(at))
		if above < 0 {
			break
		}
		at = e.skip(e.lineStart(above), " \t-")
	}
	return 0, false
}

// Set gives the entry another value. A string keeps its kind of quotes.
func (e Entry) Set(value any) ([]Splice, error) {
	start, end := e.skip(e.value, blanks), e.end()
	text, isString := value.(string)
	switch {
	case isString && e.is(start, "'") && !strings.ContainsAny(text, "'\n"):
		return unlessTemplateSyntax(e.replace(start, end, "'"+text+"'"))
	case start < end && (e.flow || isString && e.is(start, `"`)):
		return unlessTemplateSyntax(e.replace(start, end, flow(value)))
	case e.flow:
		return unlessTemplateSyntax(e.insert(e.value, " "+flow(value)))
	}
	return unlessTemplateSyntax(
		e.insert(e.lineStart(e.start), e.comments(e.start, end)),
		e.replace(e.value, end, e.indented(strings.TrimPrefix(block(map[string]any{"k": value}), "k:"))),
	)
}

// Quote makes a string of a value that is written as a number or a boolean, and keeps its spelling.
func (e Entry) Quote(written source.Text) ([]Splice, error) {
	if span := written.Span(); !written.Literal() || span.File != e.file || span.Start != e.after(e.value) {
		return nil, ErrNotLiteral
	}
	return Replace(written.Span(), written.String(), `"`+written.String()+`"`)
}

// indented lays out the further lines of a text under the entry's key.
func (e Entry) indented(text string) string {
	return strings.ReplaceAll(text, "\n", e.newline(e.start)+strings.Repeat(" ", e.column(e.start)))
}

// isJSON reports whether new keys beside the entry need quotes.
func (e Entry) isJSON() bool { return e.flow && e.is(e.start, `"`) }
