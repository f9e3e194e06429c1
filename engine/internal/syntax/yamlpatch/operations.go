package yamlpatch

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// Library is a release of github.com/evanphx/json-patch, by which the tools apply JSON patches. In both, a negative index
// counts from the end, and whatever a path has before its first slash is dropped.
type Library uint8

const (
	// V4 lets replace add a key to a map. kubeadm, kubectl and kustomize use it.
	V4 Library = iota
	// V5 does not. kind and Cluster API use it.
	V5
)

// IsOperations reports whether a node is a JSON patch.
func IsOperations(node *yaml.Node) bool {
	return len(node.Elements()) > 0 && node.Items[0].Get("op") != nil && node.Items[0].Get("path") != nil
}

// Steps splits the path of an operation.
func Steps(operation *yaml.Node) []source.Text { return split(operation.Get("path").Text()) }

func split(pointer source.Text) []source.Text {
	steps := pointer.Split("/")[1:]
	for i, step := range steps {
		if strings.Contains(step.String(), "~") {
			steps[i] = source.Mapped(strings.NewReplacer("~1", "/", "~0", "~").Replace(step.String()), step.Span())
		}
	}
	return steps
}

// Apply applies a JSON patch, and returns its first failure. The caller bounds the number of operations.
func (l Library) Apply(target, operations *yaml.Node) (*yaml.Node, *Failure) {
	switch {
	case operations == nil || operations.Kind == yaml.Null:
		return target, nil
	case operations.Kind == yaml.Unknown:
		return yaml.NewUnknown(operations.Span()), nil
	case operations.Kind != yaml.List:
		return target, &Failure{Cause: NotOperations, At: operations.Head()}
	}
	var first *Failure
	for _, operation := range operations.Items {
		var failure *Failure
		target, failure = l.ApplyOne(target, operation, operation.Get("value"))
		first = cmp.Or(first, failure)
	}
	if operations.Open {
		// An operation that is not shown may make what another needs.
		return target, nil
	}
	return target, first
}

// ApplyOne applies one operation, with the value that it writes. A path of more than [yaml.MaxDepth] steps is passed over.
func (l Library) ApplyOne(target, operation, value *yaml.Node) (*yaml.Node, *Failure) {
	op, pointer := operation.Get("op").Text(), operation.Get("path").Text()
	if failure := malformed(operation); failure != nil && failure.Cause != UnknownOperation {
		return target, failure
	}
	steps := split(pointer)
	if len(steps) > yaml.MaxDepth || operation.Get("path") == nil {
		return target, nil
	}
	if len(steps) == 0 && pointer.Len() > 0 {
		if pointer.Known() {
			return target, &Failure{Cause: MissingPath, Subject: pointer.String(), At: pointer.Span()}
		}
		return yaml.NewUnknown(pointer.Span()), nil
	}
	switch op.String() {
	case "test":
		return target, test(target, pointer, value)
	case "move", "copy":
		return l.transfer(target, operation)
	}
	if value == nil {
		value = &yaml.Node{Kind: yaml.Null, Raw: pointer}
		if operation.Open || operation.Get("valueFrom") != nil {
			value = yaml.NewUnknown(source.Span{})
		}
	}
	creates := op.String() == "add" || !op.Known()
	_, failure := find(target, pointer, creates, creates || op.String() == "replace" && l == V4)
	return write(target, op.String(), steps, value), cmp.Or(malformed(operation), failure)
}

func malformed(operation *yaml.Node) *Failure {
	op := operation.Get("op").Text()
	needs := []string{"op", "path"}
	if op.String() == "move" || op.String() == "copy" {
		needs = append(needs, "from")
	}
	for _, key := range needs {
		if operation.Get(key) == nil && !isOpen(operation) {
			return &Failure{Cause: MissingMember, Subject: key, At: operation.Head()}
		}
	}
	if operation.Get("op") != nil && op.Known() && !slices.Contains([]string{"add", "remove", "replace", "move", "copy", "test"}, op.String()) {
		return &Failure{Cause: UnknownOperation, Subject: op.String(), At: op.Span()}
	}
	return nil
}

// test fails if the target surely has another value. A key that is absent equals null.
func test(target *yaml.Node, pointer source.Text, value *yaml.Node) *Failure {
	found, failure := find(target, pointer, false, true)
	if failure == nil && !mayEqual(found, value) {
		return &Failure{Cause: FailedTest, Subject: pointer.String(), At: pointer.Span()}
	}
	return failure
}

// transfer applies a move or a copy.
func (l Library) transfer(target, operation *yaml.Node) (*yaml.Node, *Failure) {
	from, to := operation.Get("from").Text(), operation.Get("path").Text()
	// A copy of a key that is absent is null.
	value, missing := find(target, from, false, operation.Get("op").String() == "copy" && l == V4)
	// A copy into itself doubles a value, so a few of them would make a huge one.
	if value == nil || operation.Get("from") == nil || exceeds(value, maxCopied) {
		value = yaml.NewUnknown(source.Span{})
	}
	if steps := split(from); operation.Get("op").String() == "move" && missing == nil && len(steps) > 0 && len(steps) <= yaml.MaxDepth {
		target = write(target, "remove", steps, nil)
	}
	_, failure := find(target, to, true, true)
	return write(target, "add", split(to), value), cmp.Or(missing, failure)
}

// maxCopied is the number of nodes above which a copy is unknown.
const maxCopied = 1000

func exceeds(node *yaml.Node, limit int) bool {
	for pending := []*yaml.Node{node}; len(pending) > 0; pending = pending[1:] {
		if limit -= len(pending[0].Entries) + len(pending[0].Items); limit < 0 {
			return true
		}
		pending = append(pending, pending[0].Items...)
		for _, entry := range pending[0].Entries {
			pending = append(pending, entry.Value)
		}
	}
	return false
}

// find follows a path, whose last step may be allowed to name a new item or a new key. It returns nil where it cannot tell.
func find(node *yaml.Node, pointer source.Text, newItem, newKey bool) (*yaml.Node, *Failure) {
	steps := split(pointer)
	for i, step := range steps {
		isLast := i == len(steps)-1
		next := node.Get(step.String())
		switch {
		case !step.Known(), next == nil && isOpen(node):
			return nil, nil
		case node.Kind == yaml.List && isLast && newItem:
			if _, fits := index(step, len(node.Items)+1); fits || step.String() == "-" {
				return nil, nil
			}
		case node.Kind == yaml.List:
			if at, exists := index(step, len(node.Items)); exists {
				next = node.Items[at]
			}
		case node.Kind == yaml.Map && next == nil && isLast && newKey:
			return &yaml.Node{Kind: yaml.Null}, nil
		}
		if next == nil {
			passed := source.Join(pointer.Split("/")[:i+2], "/")
			return nil, &Failure{Cause: MissingPath, Subject: passed.String(), At: pointer.Span()}
		}
		node = next
	}
	return node, nil
}

// index reads a step as one of a number of positions.
func index(step source.Text, positions int) (int, bool) {
	at, err := strconv.Atoi(step.String())
	if at < 0 {
		at += positions
	}
	return at, err == nil && at >= 0 && at < positions
}

// write returns a changed copy of a node. What the path passes through is made, open, if it is missing.
func write(node *yaml.Node, op string, steps []source.Text, value *yaml.Node) *yaml.Node {
	switch {
	case op == "remove" && (node == nil || len(steps) == 0):
		return nil
	case len(steps) == 0:
		return value
	}
	step := steps[0]
	_, err := strconv.Atoi(step.String())
	kind := yaml.Map
	if !node.Is(yaml.Map) && (err == nil || step.String() == "-" || node.Is(yaml.List) && !step.Known()) {
		kind = yaml.List
	}
	changed := yaml.Node{Kind: kind, Open: true, Raw: step}
	if node.Is(kind) {
		changed = *node
	}
	if kind == yaml.List {
		writeItem(&changed, op, steps, value)
		return &changed
	}
	at := slices.IndexFunc(changed.Entries, func(entry yaml.Entry) bool { return entry.Key.String() == step.String() })
	member := write(changed.Get(step.String()), op, steps[1:], value)
	if at < 0 || member == nil {
		return yaml.WithEntry(&changed, step, member)
	}
	changed.Entries = slices.Clone(changed.Entries)
	if changed.Entries[at].Value = member; len(steps) == 1 || changed.Entries[at].Key.Span().IsZero() {
		changed.Entries[at] = yaml.Entry{Key: step, Value: member}
	}
	return &changed
}

// writeItem is write for a list, which it changes. The indexes of an open list are not those of the real one.
func writeItem(list *yaml.Node, op string, steps []source.Text, value *yaml.Node) {
	list.Items, list.Open = slices.Clone(list.Items), list.Open || !steps[0].Known()
	inserts := op == "add" && len(steps) == 1
	if at, fits := index(steps[0], len(list.Items)+1); inserts && fits && !list.Open {
		list.Items = slices.Insert(list.Items, at, value)
	} else if at, exists := index(steps[0], len(list.Items)); exists && (len(steps) > 1 || !list.Open && !inserts) {
		list.Items[at] = write(list.Items[at], op, steps[1:], value)
	} else {
		list.Items = append(list.Items, write(nil, op, steps[1:], value))
	}
	list.Items = slices.DeleteFunc(list.Items, func(item *yaml.Node) bool { return item == nil })
}

// mayEqual is false if two values surely differ.
func mayEqual(a, b *yaml.Node) bool {
	switch {
	case isOpen(a) || isOpen(b) || !a.Value.Known() || !b.Value.Known():
		return true
	case a.Kind != b.Kind || len(a.Entries) != len(b.Entries):
		return false
	case a.Kind == yaml.List:
		return slices.EqualFunc(a.Items, b.Items, mayEqual)
	}
	return a.String() == b.String() && !slices.ContainsFunc(a.Entries, func(entry yaml.Entry) bool {
		other := b.Get(entry.Key.String())
		return other == nil || !mayEqual(entry.Value, other)
	})
}

// At returns the value at a path, or nil if there is none or that is not known.
func At(node *yaml.Node, pointer string) *yaml.Node {
	found, _ := find(node, source.Plain(pointer), false, false)
	return found
}

// With returns a copy of a node with another value at a path.
func With(node *yaml.Node, pointer string, value *yaml.Node) *yaml.Node {
	return write(node, "replace", split(source.Plain(pointer)), value)
}

// Opened returns a copy of a node in which every map and list is open, as a patch that is not known leaves it.
func Opened(node *yaml.Node) *yaml.Node {
	if !node.Is(yaml.Map) && !node.Is(yaml.List) {
		return node
	}
	opened := *node
	opened.Open, opened.Entries, opened.Items = true, slices.Clone(node.Entries), slices.Clone(node.Items)
	for i, entry := range opened.Entries {
		opened.Entries[i].Value = Opened(entry.Value)
	}
	for i, item := range opened.Items {
		opened.Items[i] = Opened(item)
	}
	return &opened
}
