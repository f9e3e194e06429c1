package edit

import "strings"

// MapToList turns all the entries of one map, in the order of the text, into a
// list of names and values. Keys, values and comments keep their characters.
func MapToList(entries []Entry) ([]Splice, error) {
	first, last := entries[0], entries[len(entries)-1]
	if first.file != last.file || first.start > last.start {
		return nil, ErrNotLiteral
	}
	var splices []Splice
	if first.flow {
		opening, closing := first.before(first.start), last.after(last.end())
		if last.is(closing, ",") {
			closing = last.after(closing + 1)
		}
		if !first.is(opening, "{") || !last.is(closing, "}") {
			return nil, ErrLayout
		}
		splices = append(splices, first.replace(opening, opening+1, "["), last.replace(closing, closing+1, "]"))
	}
	for _, e := range entries {
		splices = append(splices, e.toItem()...)
	}
	return splices, nil
}

func (e Entry) toItem() []Splice {
	if e.flow {
		return []Splice{
			e.insert(e.start, "{"+scalarKey("name", e.isJSON())+": "),
			e.replace(e.keyEnd, e.value, ", "+scalarKey("value", e.isJSON())+":"),
			e.insert(e.end(), "}"),
		}
	}
	const dash = "- "
	deeper := strings.Repeat(" ", len(dash))
	splices := []Splice{e.insert(e.start, dash+"name: "), e.replace(e.keyEnd, e.value, e.indented("\n"+deeper+"value:"))}
	// The further lines of a value must stay deeper than its new key.
	for line, end := e.nextLine(e.value), e.end(); line < end; line = e.nextLine(line) {
		if e.lineEnd(line) > line {
			splices = append(splices, e.insert(line, deeper))
		}
	}
	return splices
}
