package yaml

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	reference "sigs.k8s.io/yaml"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// OtherLines names the hole that stands for the members that an open map or list does not show.
const OtherLines = "other_lines"

// Write writes documents so that every [Reader] reads the same values from them, at the same places. Nil documents are left
// out. It stops soon after [source.MaxFileSize].
func Write(documents ...*Node) source.Text {
	var w writer
	for _, node := range documents {
		if node == nil {
			continue
		}
		if w.Len() > 0 {
			w.WritePlain(separator + "\n")
		}
		if hasMembers(node) {
			w.block(node, "", "")
		} else {
			w.inline(node, false)
			w.WritePlain("\n")
		}
	}
	return w.Text()
}

type writer struct{ source.Builder }

func hasMembers(node *Node) bool { return len(node.Entries)+len(node.Items) > 0 || node.Open }

// block writes the members of a map or a list. The first line gets an indentation of its own, as it may follow a dash.
func (w *writer) block(node *Node, first, indent string) {
	startLine := func() {
		w.WritePlain(first)
		first = indent
	}
	for _, entry := range node.Entries {
		for _, key := range entry.Shadowed {
			startLine()
			w.key(key, false)
			w.WritePlain(" ~\n")
		}
		startLine()
		w.key(entry.Key, false)
		w.member(entry.Value, indent, false)
	}
	for i, item := range node.Items {
		if startLine(); i == 0 {
			// The list's place starts at its first dash.
			w.WriteFor("-", node.Raw)
		} else {
			w.WritePlain("-")
		}
		w.member(item, indent, true)
	}
	if node.Open {
		startLine()
		w.Write(source.Hole(OtherLines, node.Span()))
		w.WritePlain("\n")
	}
}

// member writes what follows a key or a dash.
func (w *writer) member(node *Node, indent string, isItem bool) {
	switch isBlock := hasMembers(node) && !fitsBrackets(node); {
	case w.Len() > source.MaxFileSize:
		w.WritePlain("\n")
	case isBlock && isItem && len(node.Entries)+len(node.Items) > 0:
		w.block(node, " ", indent+"  ")
	case isBlock:
		if node.Kind == Map || node.Open {
			indent += "  "
		}
		w.WritePlain("\n")
		w.block(node, indent, indent)
	case node.Kind == String && !isQuotedLine(node) && fitsLiteral(node.String()):
		w.literal(node, indent+"  ")
	case node.Kind == Null && node.Raw.Len() == 0:
		w.WriteFor("\n", node.Raw)
	default:
		w.WritePlain(" ")
		w.inline(node, false)
		w.WritePlain("\n")
	}
}

// fitsBrackets reports whether a map or list was written on one line, and still can be.
func fitsBrackets(node *Node) bool {
	fits := func(member *Node) bool {
		if hasMembers(member) {
			return fitsBrackets(member)
		}
		return member.Kind != Unknown && !strings.Contains(member.String(), "\n")
	}
	return node.Flow && !node.Open && !strings.Contains(node.Raw.String(), "\n") &&
		!slices.ContainsFunc(node.Items, func(item *Node) bool { return !fits(item) }) &&
		!slices.ContainsFunc(node.Entries, func(entry Entry) bool { return entry.Shadowed != nil || !fits(entry.Value) })
}

func (w *writer) inline(node *Node, inBrackets bool) {
	switch raw := node.Raw.String(); {
	case node.Kind == Map || node.Kind == List:
		w.brackets(node)
	case node.Kind == Null:
		w.WriteFor("null", node.Raw)
	case node.Kind == String && isQuotedLine(node):
		w.Write(node.Raw)
	case node.Kind == String:
		w.string(node.Value, inBrackets)
	case node.Kind != Unknown && raw != "" && !node.Quoted():
		w.Write(node.Raw)
	default:
		w.Write(node.Value)
	}
}

func (w *writer) brackets(node *Node) {
	pair := "{}"
	if node.Kind == List {
		pair = "[]"
	}
	w.WriteFor(pair[:1], node.Raw)
	comma := ""
	for _, entry := range node.Entries {
		w.WritePlain(comma)
		w.key(entry.Key, true)
		w.WritePlain(" ")
		w.inline(entry.Value, true)
		comma = ", "
	}
	for _, item := range node.Items {
		w.WritePlain(comma)
		w.inline(item, true)
		comma = ", "
	}
	w.WritePlain(pair[1:])
}

func (w *writer) key(key source.Text, inBrackets bool) {
	w.string(key, inBrackets)
	w.WritePlain(":")
}

func (w *writer) string(text source.Text, inBrackets bool) {
	s := text.String()
	if IsPlain(s) && (!inBrackets || !strings.ContainsAny(s, ",[]{}?") && s[0] != ':') {
		w.Write(text)
		return
	}
	w.WritePlain(`"`)
	copied := 0
	for at, c := range s {
		escape := ""
		if i := strings.IndexRune("\"\\\n\r\t", c); i >= 0 {
			escape = `\` + `"\nrt`[i:i+1]
		} else if needsEscape(c) {
			escape = fmt.Sprintf(`\u%04x`, c)
		}
		if escape != "" {
			w.Write(text.Slice(copied, at))
			copied = at + len(string(c))
			w.WriteFor(escape, text.Slice(at, copied))
		}
	}
	w.Write(text.From(copied))
	w.WritePlain(`"`)
}

func needsEscape(c rune) bool {
	return unicode.IsControl(c) || c == '\u2028' || c == '\u2029' || c == '\ufeff' || c == '\ufffe' || c == '\uffff'
}

func fitsLiteral(s string) bool {
	return strings.Contains(s, "\n") && strings.TrimSpace(s) != "" && !strings.ContainsFunc(s, func(c rune) bool { return c != '\n' && c != '\t' && needsEscape(c) })
}

func (w *writer) literal(node *Node, indent string) {
	s, header := node.String(), ""
	if strings.IndexByte(" \t\n", s[0]) >= 0 {
		header = "2"
	}
	if !strings.HasSuffix(s, "\n") {
		header += "-"
	} else if strings.HasSuffix(s, "\n\n") {
		header += "+"
	}
	w.WritePlain(" ")
	w.WriteFor("|", node.Raw)
	w.WritePlain(header + "\n")
	at := 0
	for line := range strings.Lines(s) {
		if line != "\n" {
			w.WritePlain(indent)
		}
		w.Write(node.Value.Slice(at, at+len(line)))
		at += len(line)
	}
	if !strings.HasSuffix(s, "\n") {
		w.WritePlain("\n")
	}
}

// Quoted reports whether a scalar is written in quotes or as a block.
func (n *Node) Quoted() bool {
	raw := n.Raw.String()
	return raw != "" && raw != n.Value.String() && strings.IndexByte(`"'|>`, raw[0]) >= 0
}

func isQuotedLine(node *Node) bool {
	raw := node.Raw.String()
	return node.Quoted() && raw[0] != '|' && raw[0] != '>' && !strings.ContainsAny(raw, "\r\n") && !strings.Contains(raw, `\/`)
}

// IsPlain reports whether a string needs no quotes outside brackets.
func IsPlain(s string) bool {
	switch {
	case s == "" || strings.IndexByte("!\"#%&'*,>@[]`{|} ", s[0]) >= 0 || strings.HasPrefix(s, separator) || strings.HasPrefix(s, "..."),
		strings.IndexByte("-?:", s[0]) >= 0 && (len(s) == 1 || s[1] == ' '),
		strings.Contains(s+" ", ": ") || strings.Contains(s, " #") || strings.HasSuffix(s, " ") || strings.ContainsFunc(s, needsEscape),
		s == "~" || s == "<<" || strings.EqualFold(s, "null") || mayBeBool(s):
		return false
	case mayBeNumber(s):
		data, err := reference.YAMLToJSON([]byte(s))
		return err == nil && string(data) == `"`+s+`"`
	}
	return true
}
