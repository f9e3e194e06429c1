package yaml

import (
	"encoding/json"
	"errors"
	"strings"

	goyaml "go.yaml.in/yaml/v3"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// parseJSON reads a text as encoding/json does. It gives neither a node nor an
// error if holes outside the strings leave open whether the text is valid.
func parseJSON(text source.Text) (*Node, *source.Error) {
	if !json.Valid([]byte(text.String())) {
		return nil, jsonFault(text)
	}
	p := jsonParser{converter{text: text, cursor: cursor{src: text.String()}}}
	root := p.value()
	if p.err != nil {
		return nil, p.err
	}
	return root, nil
}

// jsonParser finds the places of the values in a text that is valid JSON.
type jsonParser struct{ converter }

// next moves to the start of the next value or closing bracket, and returns its first byte.
func (p *jsonParser) next() byte {
	p.end = len(p.src) - len(strings.TrimLeft(p.src[p.end:], " \t\r\n,:"))
	return p.src[p.end]
}

func (p *jsonParser) value() *Node {
	first := p.next()
	start := p.end
	var node *Node
	switch p.depth++; {
	case p.depth > MaxDepth:
		return p.tooDeep(start)
	case first == '{':
		node = p.object()
	case first == '[':
		node = p.array()
	case first == '"':
		node = p.string()
	default:
		node = p.literal()
	}
	p.depth--
	node.Raw = p.text.Slice(start, p.end)
	return node
}

func (p *jsonParser) object() *Node {
	node := &Node{Kind: Map, Flow: true}
	var members members
	for p.end++; p.err == nil && p.next() != '}'; {
		entry := Entry{Key: p.string().Value, Value: p.value()}
		if !entry.Key.Known() {
			node.Open = true
			continue
		}
		// Unlike YAML, a repeated key adds to the object that is there.
		if at := members.find(entry.Key.String()); at >= 0 && entry.Value.Is(Map) {
			entry.Value = Merge(members.entries[at].Value, entry.Value)
		}
		members.write(entry)
	}
	p.end++
	node.Entries = members.entries
	return node
}

func (p *jsonParser) array() *Node {
	node := &Node{Kind: List, Flow: true}
	for p.end++; p.err == nil && p.next() != ']'; {
		node.Items = append(node.Items, p.value())
	}
	p.end++
	return node
}

func (p *jsonParser) string() *Node {
	from := goyaml.Node{Style: goyaml.DoubleQuotedStyle}
	// The whole text is valid, so each string in it is.
	_ = json.Unmarshal([]byte(p.src[p.end:closingQuote(p.src, p.end)+1]), &from.Value)
	node := &Node{Kind: String}
	node.Value, p.end = p.align(&from, p.end)
	return node
}

// literal keeps a number as it is written, since 100.0 is no integer to encoding/json.
func (p *jsonParser) literal() *Node {
	start := p.end
	p.end += strings.IndexAny(p.src[start:], " \t\r\n,]}")
	node := &Node{Kind: Int, Value: p.text.Slice(start, p.end)}
	switch word := node.Value.String(); {
	case word == "null":
		node.Kind = Null
	case word == "true", word == "false":
		node.Kind = Bool
	case strings.ContainsAny(word, ".eE"):
		node.Kind = Float
	}
	return node
}

// jsonFault says why a text is not JSON, or gives nil if a hole may be the reason.
func jsonFault(text source.Text) *source.Error {
	src := text.String()
	// Holes are filled with digits, which are valid JSON both inside a string and as a whole value.
	filled := []byte(src)
	for at := 0; ; {
		start, end := source.FindHole(src[at:])
		if start < 0 {
			break
		}
		copy(filled[at+start:], strings.Repeat("1", end-start))
		at += end
	}
	syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(filled, new(json.RawMessage)))
	if !ok {
		return nil
	}
	at := int(syntax.Offset) - 1
	previous := max(len(strings.TrimRight(src[:at], " \t\r\n"))-1, 0)
	if filled[at] != src[at] || filled[previous] != src[previous] {
		return nil
	}
	message := syntax.Error()
	switch {
	case strings.Contains(message, "max depth"):
		return &source.Error{Span: wordAt(text, at), Message: message, Limit: true}
	case src[previous] == ',' && (src[at] == '}' || src[at] == ']'):
		at, message = previous, "a trailing comma is not allowed"
	case src[at] == '#' || strings.HasPrefix(src[at:], "//") || strings.HasPrefix(src[at:], "/*"):
		message = "a comment is not allowed"
	case strings.Contains(message, "after object key:value pair") && src[at] == '"', strings.Contains(message, "after array element") && src[at] == '"':
		message = "a comma is missing before this string"
	}
	return &source.Error{Span: wordAt(text, at), Message: message + " (Kubernetes reads a text that starts with { as JSON)"}
}
