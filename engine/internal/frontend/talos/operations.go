package talos

import (
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/frontend/patch"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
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
	for _, operation := range operations.Items {
		pointer := operation.Get("path").Text()
		if strings.Count(pointer.String(), "/") > yaml.MaxDepth {
			continue
		}
		if missing := missingFor(c.documents[at].node, operation); missing != "" && c.exact && pointer.Known() {
			c.fail("path", pointer, missing)
		}
		c.documents[at].node = patch.ApplyOne(c.documents[at].node, operation, operation.Get("value"))
	}
}

// missingFor returns the start of an operation's path that the operation needs, and that the sections of the components lack.
func missingFor(node, operation *yaml.Node) string {
	op, steps := operation.Get("op").String(), patch.Steps(operation)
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
		case distribution.IsOpen(node), at.form == otherForm, at.form == "", i == 1 && at.form != sectionForm:
			return ""
		case next == nil:
			return passed
		}
		node = next
	}
	return ""
}
