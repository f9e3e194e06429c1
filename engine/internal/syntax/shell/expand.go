package shell

import (
	"fmt"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

const blanks = " \t\n"

// The characters before which a backslash is removed.
const (
	escapesAll      = ""
	escapesInQuotes = "$`\"\\"
	escapesInBody   = "$`\\"
)

// fields collects the words that an expansion gives.
type fields struct {
	words []source.Text
	word  *source.Builder
	open  bool
}

func (f *fields) add(text source.Text) {
	if !f.open {
		f.word, f.open = new(source.Builder), true
	}
	f.word.Write(text)
}

func (f *fields) end() {
	if f.open {
		f.words, f.open = append(f.words, f.word.Text()), false
	}
}

// split adds the result of an unquoted expansion.
func (f *fields) split(text source.Text) {
	for text.Len() > 0 {
		at := strings.IndexAny(text.String(), blanks)
		if at < 0 {
			f.add(text)
			return
		}
		if at > 0 {
			f.add(text.Slice(0, at))
		}
		f.end()
		text = text.From(at + 1)
	}
}

func (f *fields) done() []source.Text {
	f.end()
	return f.words
}

// fields expands an argument.
func (r *reader) fields(word *syntax.Word) []source.Text {
	return r.word(word, true)
}

// text expands a word that is not split, such as the value of an assignment.
func (r *reader) text(word *syntax.Word) source.Text {
	return join(r.word(word, false))
}

func (r *reader) word(word *syntax.Word, split bool) []source.Text {
	if word == nil {
		return nil
	}
	var f fields
	for _, part := range word.Parts {
		switch part := part.(type) {
		case *syntax.Lit:
			if split && hasBraceList(part.Value) {
				f.add(hole(r.slice(part)))
			} else {
				f.add(unescape(r.literal(part), escapesAll))
			}
		case *syntax.SglQuoted:
			if part.Dollar {
				f.add(hole(r.slice(part)))
			} else {
				f.add(r.between(part.Left, part.Right).From(1))
			}
		case *syntax.DblQuoted:
			if len(part.Parts) == 0 {
				f.add(r.between(part.Right, part.Right))
			}
			r.quoted(&f, part.Parts, escapesInQuotes)
		default:
			if value := join(r.expansion(part)); split {
				f.split(value)
			} else {
				f.add(value)
			}
		}
	}
	return f.done()
}

func (r *reader) quoted(f *fields, parts []syntax.WordPart, escapes string) {
	for _, part := range parts {
		if lit, ok := part.(*syntax.Lit); ok {
			f.add(unescape(r.literal(lit), escapes))
			continue
		}
		for i, item := range r.expansion(part) {
			if i > 0 {
				f.end()
			}
			f.add(item)
		}
	}
}

// literal returns a literal's characters. The parser may end one in the middle of a continuation.
func (r *reader) literal(lit *syntax.Lit) source.Text {
	raw := r.slice(lit)
	backslashes := raw.Len() - len(strings.TrimRight(raw.String(), `\`))
	if end := int(lit.End().Offset()); backslashes%2 == 1 && end < r.script.Len() && r.script.String()[end] == '\n' {
		return raw.Slice(0, raw.Len()-1)
	}
	return raw
}

// expansion gives the value of a variable, or a hole for anything else.
func (r *reader) expansion(part syntax.WordPart) []source.Text {
	raw := r.slice(part)
	if inner, ok := part.(*syntax.CmdSubst); ok && len(inner.Stmts) == 1 && len(inner.Stmts[0].Redirs) > 0 {
		r.branch(func() { r.statement(inner.Stmts[0]) }) // for its here-document
	} else if ok && len(inner.Stmts) > 0 {
		r.Substitutions = append(r.Substitutions, Substitution{r.between(inner.Stmts[0].Pos(), inner.Right), r.conditions > 0})
	}
	if p, ok := part.(*syntax.ParamExp); ok && p.Param != nil {
		name := p.Param.Value
		switch strings.TrimSuffix(raw.String(), "\\\n") {
		case "${" + name + "[@]}":
			return r.expand(name, raw)
		case "${" + name + "[*]}":
			return []source.Text{join(r.expand(name, raw))}
		case "$" + name, "${" + name + "}":
			items := r.expand(name, raw)
			return items[:min(1, len(items))]
		}
	}
	return []source.Text{hole(raw)}
}

func (r *reader) expand(name string, reference source.Text) []source.Text {
	items, known := r.lookup(name)
	if known && !r.volatile[name] && r.Err == nil {
		for _, item := range items {
			// Each item also costs a fixed amount, so the limit bounds the number of words too.
			r.expanded += item.Len() + 16
		}
		if r.expanded <= MaxExpansion {
			return items
		}
		r.Err = &source.Error{Span: reference.Span(), Message: fmt.Sprintf("variables expand to more than %d bytes", MaxExpansion), Limit: true}
	}
	return []source.Text{source.Hole(name, reference.Span())}
}

func hole(raw source.Text) source.Text { return source.Hole(raw.String(), raw.Span()) }

// hasBraceList reports whether bash would make several words of a literal, where sh makes one.
func hasBraceList(literal string) bool {
	_, rest, _ := strings.Cut(literal, "{")
	list, _, closed := strings.Cut(rest, "}")
	return closed && (strings.Contains(list, ",") || strings.Contains(list, ".."))
}

// unescape removes continuations, and the backslashes before the given characters.
func unescape(raw source.Text, escapes string) source.Text {
	if !strings.Contains(raw.String(), `\`) {
		return raw
	}
	var b source.Builder
	for {
		at := strings.IndexByte(raw.String(), '\\')
		if at < 0 || at == raw.Len()-1 {
			b.Write(raw)
			return b.Text()
		}
		b.Write(raw.Slice(0, at))
		end := at + 2
		switch next := raw.String()[at+1:]; {
		case next[0] == '\n':
		case escapes == escapesAll || strings.IndexByte(escapes, next[0]) >= 0:
			b.WriteFor(next[:1], raw.Slice(at, end))
		default:
			b.Write(raw.Slice(at, end))
		}
		raw = raw.From(end)
	}
}
