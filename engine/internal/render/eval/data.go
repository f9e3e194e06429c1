package eval

import (
	"fmt"
	"hash/crc32"
	"regexp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// parsing identifies a text that was read, and how.
type parsing struct {
	text string
	at   source.Span
	as   string
}

type parsed struct {
	documents []*yaml.Node
	tree      Node
	failure   *source.Error
}

// ParseYAML is [yaml.Parse] within the limits. Most runs of a job give the same text, which is parsed once.
func (r *Run) ParseYAML(text source.Text) ([]*yaml.Node, *source.Error) {
	p := r.parse(text, "YAML", func(p *parsed) { p.documents, p.failure = yaml.Parse(text) })
	return p.documents, p.failure
}

// ParseSole is ParseYAML for [template.SoleDocument]. A hole that starts a line
// may hold any number of keys, so no fault in such a text is certain.
func (r *Run) ParseSole(text source.Text) (*yaml.Node, *source.Error) {
	p := r.parse(text, "one document", func(p *parsed) {
		node, failure := template.SoleDocument(text)
		if failure != nil && failure.IsFault() {
			failure.Unevaluated = slices.ContainsFunc(text.Split("\n"), func(line source.Text) bool {
				return source.StartsWithHole(line.TrimSpace().String()) && !strings.HasSuffix(line.TrimSpace().String(), ":")
			})
		}
		p.documents, p.failure = []*yaml.Node{node}, failure
	})
	return p.documents[0], p.failure
}

// ParseTree is ParseYAML for a template in a named language.
func (r *Run) ParseTree(text source.Text, language string, read func(source.Text) (Node, *source.Error)) (Node, *source.Error) {
	p := r.parse(text, language, func(p *parsed) { p.tree, p.failure = read(text) })
	return p.tree, p.failure
}

func (r *Run) parse(text source.Text, as string, read func(*parsed)) parsed {
	r.Reserve(text.Len())
	key := parsing{text.String(), text.Span(), as}
	p, done := r.world.parsed[key]
	if !done {
		r.Spend(text.Len() / bytesPerParseStep)
		read(&p)
		r.world.parsed[key] = p
	}
	return p
}

// numberOnlyInGo matches the numbers, such as 1e3 and 0o17, that are strings in the YAML of Python and Ruby, as y and n are.
var numberOnlyInGo = regexp.MustCompile(`^[-+]?(0o|[\d_.]+[eE]\d|0[\d_]*[89][\d_]*$)`)

// FromYAML returns a node as a value. expand, if set, gives the value of each string.
func (r *Run) FromYAML(n *yaml.Node, expand func(source.Text) Value) Value {
	if n == nil {
		return Value{}
	}
	defer r.Enter(source.Span{})()
	if n.Tagged {
		// An encrypted value, for one.
		return r.Opaque("tagged", n.Span(), Plain(fmt.Sprintf("%x", crc32.ChecksumIEEE([]byte(n.String())))))
	}
	if raw := n.Raw.String(); n.Kind == yaml.Bool && len(raw) == 1 || (n.Kind == yaml.Int || n.Kind == yaml.Float) && numberOnlyInGo.MatchString(raw) {
		return NewString(n.Raw)
	} else if n.Kind == yaml.Int && strings.Contains(raw, ".") {
		return NewFloat(Value{Kind: Float, Text: n.Value}.Float(), n.Span())
	}
	switch n.Kind {
	case yaml.Bool:
		return Value{Kind: Bool, Text: n.Value}
	case yaml.Int:
		return Value{Kind: Int, Text: n.Value}
	case yaml.Float:
		return NewFloat(Value{Kind: Float, Text: n.Value}.Float(), n.Span())
	case yaml.String, yaml.Unknown:
		if expand != nil {
			return expand(n.Value)
		}
		if start, end := source.FindHole(n.String()); n.Kind == yaml.Unknown && start == 0 && end == n.Value.Len() {
			return Value{Kind: Unknown, Text: n.Value}
		}
		return NewString(n.Value)
	case yaml.List:
		v := NewList(make([]Value, len(n.Items)), n.Span())
		for i, item := range n.Items {
			v.List.Values[i] = r.FromYAML(item, expand)
		}
		if n.Open {
			v.List.Extend(r, r.Unknown("more", n.Span()))
		}
		return v
	case yaml.Map:
		v := NewMap(n.Span())
		v.Map.Open, v.Map.entries = n.Open, make([]Entry, 0, len(n.Entries))
		for _, entry := range n.Entries {
			key := NewString(entry.Key)
			if expand != nil {
				key = NewString(r.Format(expand(entry.Key)))
			}
			v.Map.Set(key, r.FromYAML(entry.Value, expand))
		}
		return v
	}
	return NewNull(n.Span())
}

// Style says how [Run.Dump] writes data. The zero Style is JSON on one line.
type Style struct {
	// Block writes YAML with a line for each member.
	Block bool
	// Indent is the indentation of each level. JSON with none stays on one line.
	Indent   int
	SortKeys bool
}

// Dump writes a value as JSON or YAML. Strings are always quoted; an unknown
// value is a bare hole, and an open map gets a hole for a key.
func (r *Run) Dump(v Value, style Style) source.Text {
	if style.Indent = min(max(style.Indent, 0), 8); style.Block {
		style.Indent = max(style.Indent, 2)
	}
	return r.Capture(func() {
		r.dump(v, style, "")
		if style.Block {
			r.plain("\n")
		}
	})
}

func (r *Run) plain(s string) { r.Write(source.Plain(s)) }

func (r *Run) dump(v Value, style Style, margin string) {
	switch v.Kind {
	case Null, Function:
		r.Write(source.Mapped("null", v.Span()))
	case String:
		r.Write(r.Quote(r.Format(v)))
	case List, Map:
		defer r.Enter(v.Span())()
		entries := r.Entries(v.Bare(), v.Span())
		if v.Kind == Map && style.SortKeys {
			slices.SortStableFunc(entries, func(a, b Entry) int { return strings.Compare(a.Key.String(), b.Key.String()) })
		}
		if style.Block && len(entries) > 0 {
			r.dumpBlock(v, entries, style, margin)
		} else {
			r.dumpFlow(v, entries, style, margin)
		}
	case Unknown:
		r.Write(r.Format(v))
	default:
		r.Write(v.Text)
	}
}

func (r *Run) dumpFlow(v Value, entries []Entry, style Style, margin string) {
	brackets := map[Kind]string{List: "[]", Map: "{}"}[v.Kind]
	inner, comma, closing := margin+strings.Repeat(" ", style.Indent), ", ", ""
	r.Write(source.Mapped(brackets[:1], v.Span()))
	if style.Indent > 0 && len(entries) > 0 {
		comma, closing = ",\n"+inner, "\n"+margin
		r.plain(comma[1:])
	}
	for i, entry := range entries {
		if i > 0 {
			r.plain(comma)
		}
		if v.Kind == Map {
			r.Write(r.Quote(r.Format(entry.Key)))
			r.plain(": ")
		}
		r.dump(entry.Value, style, inner)
	}
	r.plain(closing + brackets[1:])
}

func (r *Run) dumpBlock(v Value, entries []Entry, style Style, margin string) {
	for i, entry := range entries {
		if i > 0 {
			r.plain("\n" + margin)
		}
		if v.Kind == List {
			r.plain("- ")
			r.dump(entry.Value, style, margin+"  ")
			continue
		}
		key := r.Format(entry.Key)
		if !entry.Key.Missing() && !isWord(key.String()) {
			key = r.Quote(key)
		}
		r.Write(key)
		inner := margin
		switch member := entry.Value; {
		case len(member.Items()) > 0:
			r.plain(":\n" + inner)
		case member.Kind == Map && (member.Open() || len(member.Map.entries) > 0):
			inner += strings.Repeat(" ", style.Indent)
			r.plain(":\n" + inner)
		default:
			r.plain(": ")
		}
		r.dump(entry.Value, style, inner)
	}
}

func isWord(s string) bool {
	return s != "" && strings.Trim(strings.ToLower(s), "abcdefghijklmnopqrstuvwxyz0123456789_-./") == ""
}

// Quote writes a text as a JSON string.
func (r *Run) Quote(text source.Text) source.Text {
	r.Reserve(text.Len())
	var b source.Builder
	b.WritePlain(`"`)
	done := 0
	for i, c := range []byte(text.String()) {
		if c >= ' ' && c != '"' && c != '\\' {
			continue
		}
		escape := fmt.Sprintf(`\u%04x`, c)
		if at := strings.IndexByte("\"\\\n\r\t", c); at >= 0 {
			escape = `\` + `"\nrt`[at:at+1]
		}
		r.Append(&b, text.Slice(done, i))
		b.WriteFor(escape, text.Slice(i, i+1))
		done = i + 1
	}
	b.Write(text.From(done))
	b.WritePlain(`"`)
	return b.Text()
}
