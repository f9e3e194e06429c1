package edit

import (
	"bytes"
	"encoding/json"
	"strings"

	"sigs.k8s.io/yaml"
)

// AddSibling adds an entry to the map, after this one.
func (e Entry) AddSibling(key string, value any) ([]Splice, error) {
	if e.flow {
		return e.addFlow(e.start, e.end(), key, scalarKey(key, e.isJSON())+": "+flow(value))
	}
	return e.addBlock(e.start, e.end(), key, block(map[string]any{key: value}))
}

// AddItem adds an item to a list, after the map that holds this entry.
func (e Entry) AddItem(value any) ([]Splice, error) {
	start, ok := e.mapStart()
	if !ok {
		return nil, ErrLayout
	}
	if dash := e.dashBefore(start); dash >= 0 {
		return e.addBlock(dash, e.blockEnd(e.column(dash), dash+1), flow(value), block([]any{value}))
	}
	return e.addFlow(start, e.flowEnd(start), flow(value), flow(value))
}

// AddDocument adds a document after the one that ends with this entry.
func (e Entry) AddDocument(document any) ([]Splice, error) {
	if e.flow || e.column(e.start) > 0 {
		return nil, ErrLayout
	}
	// The name sorts after any key, so that entries that are added here too come first.
	return e.addBlock(e.start, e.end(), "~", "---\n"+block(document))
}

// addBlock adds lines after the member from start to end, in its column.
func (c scanner) addBlock(start, end int, name, lines string) ([]Splice, error) {
	column, newline := c.column(start), c.newline(start)
	at := c.nextLine(end)
	// Comments that are indented further belong to the member.
	for at < len(c.s) && len(c.indent(at)) > column && c.startsComment(c.skip(at, blanks)) {
		at = c.nextLine(at)
	}
	indent := strings.Repeat(" ", column)
	text := indent + strings.ReplaceAll(lines, "\n", newline+indent)
	if c.is(at-1, "\n") {
		return c.add(at, text+newline, member{column, name})
	}
	return c.add(at, newline+text, member{column, name})
}

func (c scanner) addFlow(start, end int, name, text string) ([]Splice, error) {
	return c.add(end, ","+c.separator(start)+text, member{name: name})
}

// add refuses a place that may lie in a branch or a loop of a template.
func (c scanner) add(at int, text string, m member) ([]Splice, error) {
	if HasStatements(c.s[:at]) {
		return nil, ErrNotLiteral
	}
	splice := c.insert(at, text)
	splice.member = m
	return []Splice{splice}, nil
}

// The values that block and flow get come from a rule's input, so neither encoder can fail on them.

// block writes a value as lines of YAML, without the last line end.
func block(value any) string {
	data, _ := yaml.Marshal(value)
	return strings.TrimSuffix(string(data), "\n")
}

// flow writes a value as one line of JSON, which is also YAML.
func flow(value any) string {
	var data, spaced bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	_ = json.Indent(&spaced, data.Bytes(), "", "")
	return strings.NewReplacer(",\n", ", ", "\n", "").Replace(spaced.String())
}

// scalar writes a string on one line, with quotes if it needs them.
func scalar(text string, inFlow bool) string {
	if block(text) != text || inFlow && strings.ContainsAny(text, ",[]{}") {
		return flow(text)
	}
	return text
}

func scalarKey(key string, quoted bool) string {
	if quoted {
		return flow(key)
	}
	return scalar(key, true)
}
