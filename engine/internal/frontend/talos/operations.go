package talos

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/engine/internal/syntax/yamlpatch"
)

// This file applies a JSON patch as Talos does. A test compares it with talosctl.

// operate applies the operations of a JSON patch to the first document. One that fails is applied all the same, so that its value is checked.
func (c *config) operate(operations *yaml.Node, refusesSeveral bool) {
	first := operations.Items[0].Get("op").Text()
	if len(c.documents) > 1 && refusesSeveral {
		c.fail("documents", first, "")
	} else if c.firstOperation.Len() == 0 {
		c.firstOperation = first
	}
	at := c.find("", "")
	if at < 0 {
		at, c.documents = len(c.documents), append(c.documents, document{node: &yaml.Node{Kind: yaml.Map}})
	}
	if c.decoded {
		c.documents[at].node, c.decoded = encoded(c.documents[at].node, rootSection), false
	}
	for _, operation := range operations.Items {
		pointer := operation.Get("path").Text()
		if strings.Count(pointer.String(), "/") > yaml.MaxDepth {
			continue
		}
		if missing := missingFor(c.documents[at].node, operation); missing != "" && c.exact && pointer.Known() {
			c.fail("path", pointer, missing)
		}
		if op := operation.Get("op").Text(); op.Known() && !slices.Contains([]string{"add", "remove", "replace", "move", "copy", "test"}, op.String()) {
			c.fail("op", op, op.String())
		}
		c.noteReplacement(c.documents[at].node, operation)
		c.documents[at].node, _ = yamlpatch.V4.ApplyOne(c.documents[at].node, operation, operation.Get("value"))
	}
}

// missingFor returns the start of an operation's path that the operation needs, and that the sections of the components lack.
func missingFor(node, operation *yaml.Node) string {
	op, steps := operation.Get("op").String(), yamlpatch.Steps(operation)
	if op != "add" && op != "remove" && op != "replace" {
		return ""
	}
	at, passed := place{rootSection, field{form: sectionForm}}, ""
	for i, step := range steps {
		key, isLast := step.String(), i == len(steps)-1
		passed += "/" + key
		next := node.Get(key)
		if index, err := strconv.Atoi(key); node.Is(yaml.List) {
			if isLast && op == "add" && (key == "-" || err == nil && index <= len(node.Items)) || index < 0 {
				return ""
			}
			if err == nil && index < len(node.Items) {
				next = node.Items[index]
			}
		} else if at = at.at(key); isLast && op != "remove" && node.Is(yaml.Map) {
			// Its library lets replace add a key.
			return ""
		}
		switch {
		case distribution.IsOpen(node), at.form == otherForm, i < 2 && at.form != sectionForm:
			return ""
		case next == nil:
			return passed
		}
		node = next
	}
	return ""
}

// encoded returns a section as Talos writes it out again: without its empty maps and lists.
func encoded(node *yaml.Node, section string) *yaml.Node {
	written := *node
	written.Entries = nil
	for _, entry := range node.Entries {
		switch f := sections()[section][entry.Key.String()].form; {
		case f == sectionForm:
			entry.Value = encoded(entry.Value, below(section, entry.Key.String()))
		case f != "" && (entry.Value.Is(yaml.Map) || entry.Value.Is(yaml.List)) && len(entry.Value.Entries)+len(entry.Value.Items) == 0 && !entry.Value.Open:
			continue
		}
		written.Entries = append(written.Entries, entry)
	}
	return &written
}
