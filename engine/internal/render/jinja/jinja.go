// Package jinja parses Jinja templates into trees for package eval, with the
// filters and tests of Jinja itself, of Ansible and of Salt.
package jinja

import (
	"fmt"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// Options are the settings of a Jinja environment.
type Options struct {
	// TrimBlocks drops the line end after a block tag or comment.
	TrimBlocks bool
	// StripBlocks drops the indentation before one.
	StripBlocks bool
	// StripLoneBlocks drops it only if the tag has its line to itself. Such a tag never joins the lines around it.
	StripLoneBlocks bool
	// Engine is the program that runs the template. For an Ansible project, [AnsibleOf] tells it.
	Engine     Engine
	Delimiters Delimiters
	// Load returns the template that an include or import names, or nil. It may be nil.
	Load func(r *eval.Run, name string, at source.Span) *Template
	// rawStrings keeps the backslashes in the strings of {{ }} tags, as Ansible does in the values of YAML files.
	rawStrings bool
}

// Template is a parsed template. It is safe for concurrent use.
type Template struct {
	body   eval.Block
	span   source.Span
	blocks map[string]eval.Block
	// lineEnds are those that the source ends with, if Ansible runs it. Jinja drops the last one, and blocks may eat
	// more. Ansible puts them back at the end of its result, but not at the end of an included template.
	lineEnds source.Text
	// untagged is the source, if it has no tags and Ansible runs it.
	untagged source.Text
}

// Parse reads a template.
func Parse(text source.Text, options Options) (*Template, *source.Error) {
	t := &Template{span: text.Span()}
	if at, _ := nextTag(text.String(), options.Delimiters.tags()); at < 0 && options.Engine.isAnsible() {
		// Ansible does not give such a text to Jinja, so it keeps its own line ends.
		t.untagged = text
	}
	text = unixLines(text)
	if options.Engine.isAnsible() {
		t.lineEnds = text.From(len(strings.TrimRight(text.String(), "\n")))
		text = text.Slice(0, text.Len()-min(1, t.lineEnds.Len()))
	}
	p := &parser{text: text, options: options}
	if p.tokens, p.failure = lex(text, options); p.failure != nil {
		return nil, p.failure
	}
	t.body, _ = p.block()
	if p.failure != nil {
		return nil, p.failure
	}
	t.blocks = p.blocks
	return t, nil
}

// HasTags reports whether a text is more than literal.
func HasTags(s string) bool {
	at, _ := nextTag(s, usualTags)
	return at >= 0
}

// Render returns the template's text. What it sets stays out of the scope.
func (t *Template) Render(r *eval.Run, s *eval.Scope) source.Text {
	if t.untagged.Len() > 0 {
		return t.untagged
	}
	text := t.run(r, s.Child())
	if text.Len() == 0 {
		return text
	}
	return t.withLineEnds(r, eval.NewString(text)).Text
}

// withLineEnds makes a string end with no fewer line ends than the source.
func (t *Template) withLineEnds(r *eval.Run, v eval.Value) eval.Value {
	has := v.Text.Len() - len(strings.TrimRight(v.String(), "\n"))
	if v.Kind != eval.String || has >= t.lineEnds.Len() {
		return v
	}
	return r.Derive(eval.NewString(r.Concat(v.Text, t.lineEnds.From(has))), v)
}

func (t *Template) run(r *eval.Run, s *eval.Scope) source.Text {
	defer r.Enter(t.span)()
	text := t.inherit(r, s, &extendsChain{})
	r.Jump = eval.NoJump
	return text
}

// Language returns Python's rules for truth values and for printing.
func Language() *eval.Language { return &eval.Language{EmptyIsFalse: true, Format: format} }

// tupleTag marks a list as a Python tuple.
const tupleTag = 1

func tuple(at source.Span, items ...eval.Value) eval.Value {
	v := eval.NewList(items, at)
	v.Tag = tupleTag
	return v
}

func format(r *eval.Run, v eval.Value) source.Text {
	var members []eval.Value
	brackets := "[]"
	switch v.Kind {
	case eval.Null:
		return source.Mapped("None", v.Span())
	case eval.Bool:
		return source.Mapped(strings.ToUpper(v.String()[:1])+v.String()[1:], v.Span())
	case eval.List:
		for _, item := range v.Items() {
			members = append(members, eval.NewString(represent(r, item)))
		}
		if v.Tag == tupleTag {
			brackets = "()"
		}
	case eval.Map:
		for _, entry := range r.Entries(v.Bare(), v.Span()) {
			members = append(members, eval.NewString(r.Concat(represent(r, entry.Key), source.Plain(": "), represent(r, entry.Value))))
		}
		brackets = "{}"
	default:
		return source.Hole("function", v.Span())
	}
	closing := brackets[1:]
	if closing == ")" && len(members) == 1 {
		closing = ",)"
	}
	return r.Concat(source.Mapped(brackets[:1], v.Span()), r.Join(members, source.Plain(", ")), source.Plain(closing))
}

// represent is Python's repr.
func represent(r *eval.Run, v eval.Value) source.Text {
	if v.Kind != eval.String {
		return r.Format(v)
	}
	quote := "'"
	if strings.Contains(v.String(), "'") && !strings.Contains(v.String(), `"`) {
		quote = `"`
	}
	text := v.Text
	for _, escape := range [][2]string{{`\`, `\\`}, {"\n", `\n`}, {"\t", `\t`}, {"\r", `\r`}, {quote, `\` + quote}} {
		text = r.Replace(text, escape[0], escape[1], -1)
	}
	for c := range byte(' ') {
		if strings.IndexByte(text.String(), c) >= 0 {
			text = r.Replace(text, string(rune(c)), fmt.Sprintf(`\x%02x`, c), -1)
		}
	}
	return r.Concat(source.Plain(quote), text, source.Plain(quote))
}
