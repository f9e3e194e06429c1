// Package toml reads TOML into the nodes that YAML is read into, each with its place.
//
// The grammar is that of github.com/pelletier/go-toml/v2. Programs differ in how a table may be extended by dotted
// keys, so of the faults in a document's structure only those count that all refuse: a table or a key that is given twice.
package toml

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// MaxSize is the size in bytes of the largest text that is read.
const MaxSize = 256 << 10

// Parse reads a document. A value that is a hole is unknown. A hole in place of a key or a line leaves every table and
// array open, and a text that has one is never at fault: its error is marked as unevaluated.
func Parse(text source.Text) (*yaml.Node, *source.Error) {
	if text.Len() > MaxSize {
		return nil, &source.Error{Span: text.Slice(0, 1).Span(), Message: fmt.Sprintf("it has more than %d bytes of TOML", MaxSize), Limit: true}
	}
	r := reader{text: text, masked: mask(text.String()), members: map[member]*yaml.Node{}, declared: map[*yaml.Node]bool{}}
	root, err := r.document()
	if err != nil {
		err.Unevaluated = r.hasGaps
		return nil, err
	}
	return root, nil
}

type reader struct {
	masked
	text   source.Text
	parser unstable.Parser
	// members finds a table's member in constant time.
	members map[member]*yaml.Node
	// declared holds the tables that have had their header.
	declared map[*yaml.Node]bool
}

type member struct {
	table *yaml.Node
	key   string
}

func (r *reader) document() (*yaml.Node, *source.Error) {
	root := r.newTable(r.text.Slice(0, 0))
	current := root
	for r.parser.Reset(r.data); r.parser.NextExpression(); {
		var err *source.Error
		if expression := r.parser.Expression(); expression.Kind == unstable.KeyValue {
			err = r.assign(current, expression)
		} else {
			current, err = r.header(root, expression)
		}
		if err != nil {
			return nil, err
		}
	}
	if fault, failed := errors.AsType[*unstable.ParserError](r.parser.Error()); failed {
		// The highlight is a part of the data, and an empty one stands for its end.
		at := len(r.data) - 1
		if len(fault.Highlight) > 0 {
			at = int(r.parser.Range(fault.Highlight).Offset)
		}
		// The line up to there is shown, since a template may paste a value that is sound in its own file.
		line := r.text.Slice(strings.LastIndexByte(r.text.String()[:at], '\n')+1, at+1)
		message, _, _ := strings.Cut(fault.Message, "\n")
		return nil, &source.Error{Span: line.TrimSpace().Span().Or(line.Span()), Message: message}
	}
	return root, nil
}

func (r *reader) newTable(at source.Text) *yaml.Node {
	return &yaml.Node{Kind: yaml.Map, Open: r.hasGaps, Raw: at}
}

func (r *reader) put(table *yaml.Node, key source.Text, value *yaml.Node) *yaml.Node {
	table.Entries, table.Open = append(table.Entries, yaml.Entry{Key: key, Value: value}), table.Open || !key.Known()
	r.members[member{table, key.String()}] = value
	return value
}

// descend follows a dotted key from a table, and returns its last part with the table that holds that.
func (r *reader) descend(table *yaml.Node, expression *unstable.Node) (*yaml.Node, source.Text, *source.Error) {
	var key source.Text
	for parts := expression.Key(); parts.Next(); {
		if key = r.scalar(parts.Node()).Value; parts.IsLast() {
			break
		}
		inner := r.members[member{table, key.String()}]
		if items := inner.Elements(); len(items) > 0 {
			inner = items[len(items)-1]
		}
		switch {
		case inner == nil:
			table = r.put(table, key, r.newTable(key))
		case inner.Is(yaml.Map):
			table = inner
		default:
			return nil, key, twice("key", key)
		}
	}
	return table, key, nil
}

// header returns the table that [a.b] or [[a.b]] starts.
func (r *reader) header(root *yaml.Node, expression *unstable.Node) (*yaml.Node, *source.Error) {
	parent, key, err := r.descend(root, expression)
	if err != nil {
		return nil, err
	}
	found := r.members[member{parent, key.String()}]
	switch isItem := expression.Kind == unstable.ArrayTable; {
	case isItem && (found == nil || found.Is(yaml.List)):
		if found == nil {
			found = r.put(parent, key, &yaml.Node{Kind: yaml.List, Open: r.hasGaps, Raw: key})
		}
		found.Items = append(found.Items, r.newTable(key))
		return found.Items[len(found.Items)-1], nil
	case found == nil:
		found = r.put(parent, key, r.newTable(key))
	case isItem || !found.Is(yaml.Map) || r.declared[found]:
		return nil, twice("table", key)
	}
	r.declared[found] = true
	return found, nil
}

func (r *reader) assign(table *yaml.Node, expression *unstable.Node) *source.Error {
	table, key, err := r.descend(table, expression)
	if err != nil {
		return err
	}
	if r.members[member{table, key.String()}] != nil {
		return twice("key", key)
	}
	value, err := r.value(expression.Value(), key)
	if err == nil {
		r.put(table, key, value)
	}
	return err
}

func twice(what string, key source.Text) *source.Error {
	return &source.Error{Span: key.Span(), Message: fmt.Sprintf("the %s %s is defined twice", what, source.Display(key.String()))}
}

// value reads the value of a key. An array or an inline table has the key's place.
func (r *reader) value(node *unstable.Node, key source.Text) (*yaml.Node, *source.Error) {
	value := r.newTable(key)
	switch node.Kind {
	case unstable.InlineTable:
		for members := node.Children(); members.Next(); {
			if err := r.assign(value, members.Node()); err != nil {
				return nil, err
			}
		}
	case unstable.Array:
		value.Kind = yaml.List
		for items := node.Children(); items.Next(); {
			item, err := r.value(items.Node(), key)
			if err != nil {
				return nil, err
			}
			value.Items = append(value.Items, item)
		}
	default:
		return r.scalar(node), nil
	}
	return value, nil
}

func (r *reader) scalar(node *unstable.Node) *yaml.Node {
	start := int(node.Raw.Offset)
	raw := r.text.Slice(start, start+int(node.Raw.Length))
	value := &yaml.Node{Kind: yaml.String, Raw: raw, Value: source.Mapped(string(node.Data), raw.Span())}
	if at := strings.Index(raw.String(), string(node.Data)); at >= 0 {
		value.Value = raw.Slice(at, at+len(node.Data))
	}
	switch {
	case r.unknown[start]:
		return yaml.NewUnknown(raw.Span())
	case node.Kind == unstable.Bool:
		value.Kind = yaml.Bool
	case node.Kind == unstable.Integer:
		value.Kind = yaml.Int
	case node.Kind == unstable.Float:
		value.Kind = yaml.Float
	}
	return value
}
