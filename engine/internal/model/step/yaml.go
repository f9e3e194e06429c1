package step

import (
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// yamlWriter writes documents in block style. Each key and scalar keeps its source map.
type yamlWriter struct{ source.Builder }

func (w *yamlWriter) document(node *yaml.Node) {
	if node == nil {
		return
	}
	if w.Len() > 0 {
		w.WritePlain("---\n")
	}
	if !isBlock(node) {
		w.scalar(node)
		w.Write(newline)
		return
	}
	w.block(node, 0)
}

func isBlock(node *yaml.Node) bool { return len(node.Entries)+len(node.Items) > 0 || node.Open }

// block writes the members of a map or a list.
func (w *yamlWriter) block(node *yaml.Node, depth int) {
	indent := strings.Repeat("  ", depth)
	for _, entry := range node.Entries {
		w.WritePlain(indent)
		if key := entry.Key.String(); key == "" || strings.ContainsAny(key, ":#,\n"+structure) || !isWordByte(key[0]) {
			w.quoted(entry.Key)
		} else {
			w.Write(entry.Key)
		}
		w.WritePlain(":")
		w.member(entry.Value, depth)
	}
	for _, item := range node.Items {
		w.WritePlain(indent + "-")
		w.member(item, depth)
	}
	if node.Open {
		w.WritePlain(indent)
		w.Write(OtherLines(node.Span()))
	}
}

func (w *yamlWriter) member(node *yaml.Node, depth int) {
	switch {
	case w.Len() > source.MaxFileSize:
	case isBlock(node):
		w.Write(newline)
		w.block(node, depth+1)
	default:
		w.WritePlain(" ")
		w.scalar(node)
		w.Write(newline)
	}
}

func (w *yamlWriter) scalar(node *yaml.Node) {
	switch raw := node.Raw.String(); {
	case node.Is(yaml.Map):
		w.WriteFor("{}", node.Raw)
	case node.Is(yaml.List):
		w.WriteFor("[]", node.Raw)
	case raw != "" && !strings.Contains(raw, "\n") && strings.IndexByte("&*|>", raw[0]) < 0:
		w.Write(node.Raw)
	case node.Is(yaml.String):
		w.quoted(node.Value)
	default:
		w.Write(node.Text())
	}
}

func (w *yamlWriter) quoted(text source.Text) {
	const special = "\"\\\n\r\t"
	w.WritePlain(`"`)
	c := cursor{rest: text}
	for w.Write(c.until(special)); c.more(); w.Write(c.until(special)) {
		at := strings.IndexByte(special, c.peek())
		w.WriteFor(`\`+`"\nrt`[at:at+1], c.next(1))
	}
	w.WritePlain(`"`)
}
