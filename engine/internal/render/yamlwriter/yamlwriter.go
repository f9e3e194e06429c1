// Package yamlwriter lays values out as libyaml does, and with it PyYAML and the YAML libraries of Go. The layout
// matters where a template pastes it: its quotes may end the template's own, its lines may need indenting, and
// Kubernetes reads some strings that are left bare as other types.
//
// Keys and values keep their places. An unknown value is a bare hole, and an open map gets a hole for a key.
package yamlwriter

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// Dialect is what the libraries and their callers differ in.
type Dialect struct {
	// Step is the indentation of a level, and Width the column after which a line is folded.
	Step, Width int
	// Flow says whether collections are written between brackets. Maybe means those that hold only scalars.
	Flow eval.Truth
	// IndentsLists says that a list stands further in than its key.
	IndentsLists bool
	// Start puts "---" first.
	Start bool
	// Order, if set, sorts a map's keys.
	Order func(a, b eval.Value) int
	// Style chooses how a string is written. See [NeedsQuotes] and [Allowed].
	Style func(s string, inFlow bool) Style
	// Float, if set, respells a number that is no integer.
	Float func(s string) string
}

type writer struct {
	*eval.Run
	Dialect
	out    source.Builder
	column int
	// spaced says that no space is needed before the next word, and fresh that the line has only its margin and dashes.
	spaced, fresh bool
}

// place is where a value stands.
type place struct {
	// margin is that of the enclosing collection, or -1 at the root.
	margin int
	// isKey says that the value is a key on the line of its colon.
	inFlow, isKey bool
}

// Write returns a document, which ends with a line end.
func Write(r *eval.Run, v eval.Value, dialect Dialect) source.Text {
	w := &writer{Run: r, Dialect: dialect, spaced: true, fresh: true}
	if w.Start {
		w.word(source.Plain("---"))
	}
	w.value(v, place{margin: -1})
	w.indent(0)
	return w.out.Text()
}

func (w *writer) write(text source.Text) {
	if !text.Known() {
		// The columns are no longer known.
		w.Width = math.MaxInt
	}
	w.Append(&w.out, text)
	w.column, w.spaced, w.fresh = w.column+utf8.RuneCountInString(text.String()), false, false
}

func (w *writer) word(text source.Text) {
	if !w.spaced {
		w.write(source.Plain(" "))
	}
	w.write(text)
}

// sign writes a dash, or the like, after which a collection may start on the same line.
func (w *writer) sign(s string) {
	w.word(source.Plain(s))
	w.fresh = true
}

func (w *writer) endLine(end source.Text) {
	w.write(end)
	w.column, w.spaced, w.fresh = 0, true, true
}

// indent goes to a margin, on a new line unless only dashes precede it.
func (w *writer) indent(margin int) {
	if !w.fresh || w.column > margin || w.column == margin && !w.spaced {
		w.endLine(source.Plain("\n"))
	}
	w.write(source.Plain(strings.Repeat(" ", margin-w.column)))
	w.spaced, w.fresh = true, true
}

func (w *writer) value(v eval.Value, at place) {
	switch v.Kind {
	case eval.List, eval.Map:
		w.collection(v, at)
	case eval.String:
		w.text(w.Format(v), at)
	case eval.Null, eval.Function:
		w.word(source.Mapped("null", v.Span()))
	case eval.Unknown:
		w.word(w.Format(v))
	default:
		if v.Kind == eval.Float && w.Float != nil {
			v.Text = source.Mapped(w.Float(v.String()), v.Span())
		}
		w.word(v.Text)
	}
}

func (w *writer) collection(v eval.Value, at place) {
	defer w.Enter(v.Span())()
	entries := w.Entries(v.Bare(), v.Span())
	if v.Kind == eval.Map && w.Order != nil {
		slices.SortStableFunc(entries, func(a, b eval.Entry) int { return w.Order(a.Key, b.Key) })
	}
	nests := slices.ContainsFunc(entries, func(e eval.Entry) bool { return e.Value.Kind >= eval.List })
	flow := at.inFlow || len(entries) == 0 || w.Flow == eval.Yes || w.Flow == eval.Maybe && !nests
	inner := place{margin: max(at.margin, 0) + w.Step, inFlow: flow}
	if !flow && (at.margin < 0 || v.Kind == eval.List && !w.fresh && !w.IndentsLists) {
		// Neither the root, nor a list under a key, is indented.
		inner.margin -= w.Step
	}
	brackets := map[eval.Kind]string{eval.List: "[]", eval.Map: "{}"}[v.Kind]
	if flow {
		w.word(source.Mapped(brackets[:1], v.Span()))
		w.spaced = true
	}
	for i, entry := range entries {
		if flow && i > 0 {
			w.write(source.Plain(","))
		}
		if !flow || w.column > w.Width {
			w.indent(inner.margin)
		}
		if v.Kind == eval.Map {
			w.key(entry.Key, inner)
		} else if !flow {
			w.sign("-")
		}
		w.value(entry.Value, inner)
	}
	if flow {
		w.write(source.Plain(brackets[1:]))
	}
}

// key writes a key and its colon. A long one, or one of several lines, follows a question mark.
func (w *writer) key(key eval.Value, at place) {
	const maxSimpleKey = 128
	if s := key.String(); at.inFlow || !key.Known() || len(s) <= maxSimpleKey && !strings.ContainsFunc(s, isBreak) {
		w.value(key, place{inFlow: at.inFlow, isKey: true})
		w.write(source.Plain(":"))
		return
	}
	w.sign("?")
	w.value(key, at)
	w.indent(at.margin)
	w.sign(":")
}
