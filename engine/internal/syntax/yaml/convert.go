package yaml

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	goyaml "go.yaml.in/yaml/v3"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

const keyTypes = "a key must be a string, a number or a boolean"

// bytesPerValue is how much text weighs as one value in the alias budget.
const bytesPerValue = 32

// converter turns the library's nodes, which have only a start, into Nodes.
// It visits them in the order of the text.
type converter struct {
	Reader
	text source.Text
	cursor
	gaps gaps
	// end is the offset after the last node that was converted.
	end     int
	anchors map[*goyaml.Node]anchor
	// size counts values, including those that aliases repeat. budget is how many more values aliases may repeat.
	size, budget   int
	depth, deepest int
	err            *source.Error
	// notJSON is the first key or value that JSON cannot hold. It is a fault
	// only for Kubernetes, and only if no later key replaces it.
	notJSON *source.Error
}

type anchor struct {
	node         *Node
	size, height int
}

func newConverter(reader Reader, text source.Text) *converter {
	c := &converter{Reader: reader, budget: min(MaxAliasValues, aliasValuesPerByte*text.Len())}
	c.text, c.gaps = withoutHoleLines(text)
	c.src = c.text.String()
	return c
}

func (c *converter) document(document *goyaml.Node) *Node {
	root := c.empty(0)
	if len(document.Content) > 0 {
		root = c.node(document.Content[0])
	}
	if root.Kind == Null {
		return nil
	}
	return root
}

func (c *converter) node(from *goyaml.Node) *Node {
	if c.err != nil {
		return &Node{}
	}
	start := c.seek(from.Line, from.Column)
	if from.Kind == goyaml.AliasNode {
		return c.alias(from, start)
	}
	size, deepest := c.size, c.deepest
	c.depth++
	c.deepest = c.depth
	c.size += 1 + len(from.Value)/bytesPerValue
	node := c.content(from, start)
	c.depth--
	if from.Anchor != "" {
		if c.anchors == nil {
			c.anchors = map[*goyaml.Node]anchor{}
		}
		c.anchors[from] = anchor{node: node, size: c.size - size, height: c.deepest - c.depth}
	}
	c.deepest = max(c.deepest, deepest)
	return node
}

func (c *converter) content(from *goyaml.Node, start int) *Node {
	switch {
	case c.depth > MaxDepth:
		return c.tooDeep(start)
	case from.Kind == goyaml.MappingNode:
		return c.mapping(from, start)
	case from.Kind == goyaml.SequenceNode:
		return c.sequence(from, start)
	default:
		return c.scalar(from, start)
	}
}

// alias shares the anchored node, so its findings are shown where it is written.
func (c *converter) alias(from *goyaml.Node, start int) *Node {
	c.end = min(start+len("*")+len(from.Value), len(c.src))
	target, done := c.anchors[from.Alias]
	c.size += target.size
	c.budget -= target.size
	c.deepest = max(c.deepest, c.depth+target.height)
	switch {
	case !done:
		return c.fail(start, fmt.Sprintf("the alias *%s stands inside its own anchor", from.Value), false)
	case c.budget < 0:
		return c.fail(start, "aliases repeat too much of the document", true)
	case c.deepest > MaxDepth:
		return c.tooDeep(start)
	}
	return target.node
}

func (c *converter) sequence(from *goyaml.Node, start int) *Node {
	_, start = skipProperties(c.src, start)
	list := &Node{Kind: List, Flow: from.Style&goyaml.FlowStyle != 0, Items: make([]*Node, len(from.Content))}
	column := c.columnOf(start, list.Flow)
	list.Open = c.gapBefore(start, list.Flow)
	c.end = start
	for i, item := range from.Content {
		node := c.node(item)
		list.Items[i] = node
		// Between brackets, one hole may be filled with several items.
		list.Open = list.Open || c.gapAfter(node, column) || list.Flow && node.Kind == Unknown
	}
	c.finish(list, start, ']')
	return list
}

func (c *converter) mapping(from *goyaml.Node, start int) *Node {
	node := &Node{Kind: Map, Flow: from.Style&goyaml.FlowStyle != 0}
	_, start = skipProperties(c.src, start)
	column := c.columnOf(start, node.Flow)
	node.Open = c.gapBefore(start, node.Flow)
	c.end = start
	members := members{entries: make([]Entry, 0, len(from.Content)/2)}
	for pair := range slices.Chunk(from.Content, 2) {
		key := c.node(pair[0])
		keyStart := max(start, c.end-key.Raw.Len())
		value := c.node(pair[1])
		switch {
		case c.err != nil:
			return node
		case pair[0].Tag == "!!merge" && pair[0].Value == "<<":
			node.Open = c.merge(&members, key, value) || node.Open
		case key.Kind == Map || key.Kind == List:
			return c.fail(keyStart, keyTypes, false)
		case c.talos && source.Display(key.String()) == "${patch}":
			members.write(Entry{Key: source.Mapped("$patch", key.Value.Span()), Value: value})
		case !key.Value.Known():
			node.Open = true
		default:
			members.write(Entry{Key: c.keyName(cmp.Or(pair[0].Alias, pair[0]), key, keyStart), Value: value})
		}
		node.Open = node.Open || c.gapAfter(value, column)
	}
	node.Entries = members.entries
	c.finish(node, start, '}')
	return node
}

// merge applies "<<". The first map of a list wins, and for Kubernetes and Ruby it
// overrides the keys above it. It reports whether members may be missing.
func (c *converter) merge(into *members, key, value *Node) (open bool) {
	maps := []*Node{value}
	if value.Kind == List {
		maps = value.Items
	}
	for _, from := range slices.Backward(maps) {
		if from.Kind != Map && from.Kind != Unknown {
			c.err = &source.Error{Span: key.Span(), Message: "<< needs a map or a list of maps"}
		}
		open = open || from.Open || from.Kind == Unknown
		for _, entry := range from.Entries {
			if c.Reader != Libyaml && c.Reader != Talos && c.Reader != Kustomize || !into.writes(entry.Key.String()) {
				into.inherit(entry)
			}
		}
	}
	return open
}

// finish sets the extent of a map or list whose members have been converted.
func (c *converter) finish(node *Node, start int, closer byte) {
	// A pair such as [a: b] is a map without brackets of its own.
	if node.Flow && start < len(c.src) && (closer == ']' || c.src[start] == '{') {
		at := skipBlank(c.src, max(c.end, start+1))
		for at < len(c.src) && strings.IndexByte(",:?", c.src[at]) >= 0 {
			at = skipBlank(c.src, at+1)
		}
		node.Open = node.Open || c.gaps.before(at) != nil
		c.end = min(at+1, len(c.src))
	}
	c.end = max(c.end, start)
	node.Raw = c.text.Slice(start, c.end)
}

func (c *converter) tooDeep(at int) *Node {
	return c.fail(at, fmt.Sprintf("values nest more than %d deep", MaxDepth), true)
}

func (c *converter) noteNotJSON(at int, message string) {
	if c.notJSON == nil {
		c.notJSON = &source.Error{Span: c.spanAt(at), Message: message, Unevaluated: c.holeNear(at)}
	}
}

func (c *converter) fail(at int, message string, limit bool) *Node {
	if c.err == nil {
		c.err = &source.Error{Span: c.spanAt(at), Message: message, Limit: limit, Unevaluated: !limit && c.holeNear(at)}
	}
	return &Node{}
}
