package step

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/placeholder"
	"github.com/kubevet/kubevet/engine/internal/syntax/skim"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// yq is a program that changes each document of a file.
type yq []yqChange

// yqChange assigns to the values at a path, or deletes them. It does nothing if it has no operator.
type yqChange struct {
	path     []yqPart
	operator string
	value    *yaml.Node
	// unsure says that what it would change becomes unknown.
	unsure bool
}

// yqPart is one step of a path.
type yqPart struct {
	kind  partKind
	key   source.Text
	index int
	// test is the path whose value a selection compares with key.
	test []yqPart
}

type partKind uint8

const (
	byUnknown partKind = iota
	byKey
	byIndex
	byEach
	bySelection
)

func (y yq) apply(before source.Text) (source.Text, bool) {
	var placeholders placeholder.Replacer
	if statements, _ := placeholder.ControlFlow(before); statements > 0 || len(y)*before.Len() > maxSedWork {
		return before, false
	}
	for line := range skim.ContentLines(before.String()) {
		if indentOf(line) > 0 && source.StartsWithHole(before.String()) {
			return before, true // the lines lie below a key that is not known
		}
		break
	}
	documents, err := yaml.Parse(placeholders.Replace(before, placeholder.Data))
	if err != nil {
		// yq leaves a file that it cannot read, and the fault in it stays.
		return before, err.IsFault()
	}
	if len(documents) == 0 {
		documents = []*yaml.Node{nil}
	}
	for i, document := range documents {
		if documents[i] = y.run(document); documents[i].Is(yaml.Unknown) {
			return before, false
		}
	}
	return placeholders.Restore(yaml.Write(documents...)), true
}

func (y yq) run(document *yaml.Node) *yaml.Node {
	for _, c := range y {
		document = c.at(document, c.path)
	}
	return document
}

// added is what the program makes of a document that is not known, if each selection finds something.
func (y yq) added() source.Text {
	var all *yaml.Node
	for _, c := range y {
		if c.operator != "=" && c.operator != "+=" && c.operator != "|=" {
			continue
		}
		if node := c.nested(); node.Is(yaml.Map) {
			all = united(all, node)
		}
	}
	return yaml.Write(all)
}

// united returns the members of two maps or lists, or else the second value.
func united(a, b *yaml.Node) *yaml.Node {
	switch {
	case a.Is(yaml.List) && b.Is(yaml.List):
		return &yaml.Node{Kind: yaml.List, Items: slices.Concat(a.Items, b.Items), Open: b.Open}
	case a.Is(yaml.Map) && b.Is(yaml.Map):
		for _, entry := range b.Entries {
			a = yaml.WithEntry(a, entry.Key, united(a.Get(entry.Key.String()), entry.Value))
		}
		return a
	}
	return b
}

// nested returns the value of an assignment inside the maps and lists of its path, or nil.
func (c yqChange) nested() *yaml.Node {
	node := c.value
	switch {
	case c.operator != "+=":
	case node.Is(yaml.Map) || node.Is(yaml.List):
		node = &yaml.Node{Kind: node.Kind, Entries: node.Entries, Items: node.Items, Open: true}
	case strings.HasPrefix(node.String(), "--"):
		node = &yaml.Node{Kind: yaml.List, Items: []*yaml.Node{node}, Open: true}
	default:
		// It is an item of a list, or the rest of a text or a number.
		node = yaml.NewUnknown(node.Span())
	}
	for _, part := range slices.Backward(c.path) {
		switch part.kind {
		case byKey:
			node = yaml.WithEntry(&yaml.Node{Kind: yaml.Map, Open: true}, part.key, node)
		case byIndex, byEach:
			if node.Is(yaml.Map) && len(node.Entries) == 0 {
				return nil
			}
			node = &yaml.Node{Kind: yaml.List, Items: []*yaml.Node{node}, Open: true}
		case byUnknown:
			return nil
		}
	}
	return node
}

// at returns a node with the change made at a path below it. Nil is a value that is absent.
func (c yqChange) at(node *yaml.Node, path []yqPart) *yaml.Node {
	if len(path) == 0 {
		return c.on(node)
	}
	empty := node == nil || node.Is(yaml.Null)
	switch part := path[0]; {
	case empty && (c.operator == "del" || part.kind == byEach || part.kind == bySelection):
		return node
	case part.kind == bySelection:
		if found, sure := part.selects(node); sure && found {
			return c.at(node, path[1:])
		} else if sure {
			return node
		}
	case part.kind == byKey && part.key.Known() && (empty || node.Is(yaml.Map)):
		return c.inMap(node, part.key, path[1:])
	case part.kind == byIndex && part.index <= len(node.Elements()) && (empty || node.Is(yaml.List) && !node.Open):
		return c.inList(node, path[1:], part.index, part.index+1)
	case part.kind == byEach && node.Is(yaml.List):
		return c.inList(node, path[1:], 0, len(node.Items))
	}
	return yaml.NewUnknown(node.Span())
}

func (c yqChange) inMap(node *yaml.Node, key source.Text, path []yqPart) *yaml.Node {
	changed := yaml.Node{Kind: yaml.Map, Entries: slices.Clone(node.Members()), Open: node != nil && node.Open}
	at := slices.IndexFunc(changed.Entries, func(e yaml.Entry) bool { return e.Key.String() == key.String() })
	if at < 0 && c.unsure {
		changed.Open = changed.Open || c.operator != "del"
		return &changed
	}
	if at < 0 {
		at, changed.Entries = len(changed.Entries), append(changed.Entries, yaml.Entry{Key: key})
		if changed.Open && len(path) > 0 {
			// The lines that are not known may have the key, with more below it.
			changed.Entries[at].Value = &yaml.Node{Kind: yaml.Map, Open: true}
		}
	}
	if changed.Entries[at].Value = c.at(changed.Entries[at].Value, path); changed.Entries[at].Value == nil {
		changed.Entries = slices.Delete(changed.Entries, at, at+1)
	}
	return &changed
}

func (c yqChange) inList(node *yaml.Node, path []yqPart, start, end int) *yaml.Node {
	items := append(slices.Clone(node.Elements()), nil)
	for i := start; i < end; i++ {
		items[i] = c.at(items[i], path)
	}
	return &yaml.Node{Kind: yaml.List, Open: node != nil && node.Open, Items: slices.DeleteFunc(items, func(item *yaml.Node) bool { return item == nil })}
}

// on returns what the operator makes of a value.
func (c yqChange) on(old *yaml.Node) *yaml.Node {
	switch {
	case c.operator == "":
		return old
	case c.unsure && c.operator == "+=" && old.Is(yaml.List):
		return &yaml.Node{Kind: yaml.List, Items: old.Items, Open: true}
	case c.unsure:
		return yaml.NewUnknown(old.Span())
	case c.operator == "del":
		return nil
	case c.operator == "=" || c.operator == "|=" || c.operator == "+=" && (old == nil || old.Is(yaml.Null)):
		return c.value
	case c.operator == "+=" && old.Is(yaml.List) && c.value.Is(yaml.Unknown):
		return &yaml.Node{Kind: yaml.List, Items: old.Items, Open: true}
	case c.operator == "+=" && old.Is(yaml.List):
		more := c.value.Items
		if !c.value.Is(yaml.List) {
			more = []*yaml.Node{c.value}
		}
		return &yaml.Node{Kind: yaml.List, Items: slices.Concat(old.Items, more), Open: old.Open || c.value.Open}
	case c.operator == "+=" && old.Is(yaml.Map) && c.value.Is(yaml.Map):
		for _, entry := range c.value.Entries {
			old = yqChange{operator: "=", value: entry.Value}.inMap(old, entry.Key, nil)
		}
		return &yaml.Node{Kind: yaml.Map, Entries: old.Entries, Open: old.Open || c.value.Open}
	}
	return yaml.NewUnknown(c.value.Span())
}

// selects reports whether a node passes a selection, and whether that is sure.
func (p yqPart) selects(node *yaml.Node) (found, sure bool) {
	for _, part := range p.test {
		if part.kind != byKey || node.Is(yaml.Unknown) {
			return false, false
		}
		node = node.Get(part.key.String())
	}
	value, wanted := node.String(), p.key.String()
	return value == wanted, p.key.Known() && (value == wanted || !source.CouldEqual(value, wanted))
}
