package jinja

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// yamlWriter lays data out as Ansible's to_yaml does. The layout matters where a template pastes it: its quotes may
// end the template's own, its lines may need indenting, and Kubernetes reads some strings that it leaves bare as other types.
type yamlWriter struct {
	*eval.Run
	out source.Builder
	// step is the indentation of a level, and width the column after which a line is folded.
	step, width int
	sorted      bool
	// flow says whether collections are written between brackets. Maybe means those that hold only scalars.
	flow   eval.Truth
	column int
	// spaced says that no space is needed before the next word, and fresh that the line has only its margin and dashes.
	spaced, fresh bool
}

// place is where a value stands.
type place struct {
	// margin is that of the enclosing collection, or -1 at the root.
	margin                int
	inFlow, isKey, isItem bool
}

func (o operation) toYAML() eval.Value {
	w := &yamlWriter{Run: o.Run, step: o.count(byName, "indent", 2), width: o.count(byName, "width", 80), sorted: o.sortsKeys(true), flow: eval.Maybe, spaced: true, fresh: true}
	if o.name == "to_nice_yaml" {
		w.step, w.flow = o.count(0, "indent", 4), eval.No
	}
	if flow := o.arg(byName, "default_flow_style"); flow.Kind == eval.Bool {
		w.flow = o.Truth(flow)
	}
	if w.step < 2 || w.step > 9 {
		w.step = 2
	}
	if w.width < 0 {
		w.width = math.MaxInt
	} else if w.width <= 2*w.step {
		w.width = 80
	}
	if o.flag(byName, "explicit_start") {
		w.word(source.Plain("---"))
	}
	w.value(o.subject, place{margin: -1})
	w.out.WritePlain("\n")
	return eval.NewString(w.out.Text())
}

func (w *yamlWriter) write(text source.Text) {
	if !text.Known() {
		// The columns are no longer known.
		w.width = math.MaxInt
	}
	w.Append(&w.out, text)
	w.column, w.spaced, w.fresh = w.column+utf8.RuneCountInString(text.String()), false, false
}

func (w *yamlWriter) word(text source.Text) {
	if !w.spaced {
		w.write(source.Plain(" "))
	}
	w.write(text)
}

// indent goes to a margin, on a new line unless only dashes precede it.
func (w *yamlWriter) indent(margin int) {
	if !w.fresh || w.column > margin || w.column == margin && !w.spaced {
		w.out.WritePlain("\n")
		w.column = 0
	}
	w.write(source.Plain(strings.Repeat(" ", margin-w.column)))
	w.spaced, w.fresh = true, true
}

func (w *yamlWriter) value(v eval.Value, at place) {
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
		if s := v.String(); v.Kind == eval.Float && !strings.Contains(s, ".") {
			v.Text = source.Mapped(strings.Replace(s, "e", ".0e", 1), v.Span())
		}
		w.word(v.Text)
	}
}

func (w *yamlWriter) collection(v eval.Value, at place) {
	defer w.Enter(v.Span())()
	entries := w.Entries(v.Bare(), v.Span())
	if v.Kind == eval.Map && w.sorted {
		slices.SortStableFunc(entries, func(a, b eval.Entry) int {
			order, _ := eval.Order(a.Key, b.Key)
			return order
		})
	}
	nests := slices.ContainsFunc(entries, func(e eval.Entry) bool { return e.Value.Kind >= eval.List })
	flow := at.inFlow || len(entries) == 0 || w.flow == eval.Yes || w.flow == eval.Maybe && !nests
	inner := place{margin: max(at.margin, 0) + w.step, inFlow: flow, isItem: v.Kind == eval.List}
	if !flow && (at.margin < 0 || v.Kind == eval.List && !at.isItem) {
		// Neither the root, nor a list under a key, is indented.
		inner.margin -= w.step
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
		if !flow || w.column > w.width {
			w.indent(inner.margin)
		}
		if v.Kind == eval.Map {
			w.value(entry.Key, place{inFlow: flow, isKey: true})
			w.write(source.Plain(":"))
		} else if !flow {
			w.word(source.Plain("-"))
			w.fresh = true
		}
		w.value(entry.Value, inner)
	}
	if flow {
		w.write(source.Plain(brackets[1:]))
	}
}

var (
	// otherType matches what PyYAML would not read back as a string.
	otherType = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(|~|=|<<|[Nn]ull|NULL|[Yy]es|YES|[Nn]o|NO|[Tt]rue|TRUE|false|False|FALSE|[Oo]n|ON|[Oo]ff|OFF` +
			`|[-+]?(0b[01_]+|0[0-7_]*|0x[\da-fA-F_]+|[1-9][\d_]*(:[0-5]?\d)*|\d[\d_]*(:[0-5]?\d)+\.[\d_]*|\d[\d_]*\.[\d_]*([eE][-+]\d+)?|\.(inf|Inf|INF))` +
			`|\.\d[\d_]*([eE][-+]\d+)?|\.(nan|NaN|NAN)|\d{4}-\d\d-\d\d|\d{4}-\d\d?-\d\d?([Tt]| +)\d\d?:\d\d:\d\d(\.\d*)?( *(Z|[-+]\d\d?(:\d\d)?))?)$`)
	})
	// yamlSyntax matches a text that holds a sign of YAML's own.
	yamlSyntax = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^([ #,\[\]{}&*!|>'"%@` + "`" + `]|---|\.\.\.|[-?]( |$))|:( |$)| #| $|\n`)
	})
)

// text writes a string: bare if it can be, else in single quotes, else in double ones.
func (w *yamlWriter) text(text source.Text, at place) {
	s := text.String()
	w.Spend(len(s) / 8)
	needsEscapes := strings.ContainsFunc(s, func(c rune) bool { return c != '\n' && unicode.IsControl(c) }) ||
		strings.Contains(s, " \n") || strings.Contains(s, "\n ") || at.isKey && strings.Contains(s, "\n")
	switch {
	case needsEscapes || !text.Known():
		w.word(w.Quote(text))
	case otherType().MatchString(s) || yamlSyntax().MatchString(s) || at.inFlow && strings.ContainsAny(s, ",?:[]{}"):
		w.word(source.Plain("'"))
		w.fold(w.Replace(text, "'", "''", -1), at)
		w.write(source.Plain("'"))
	default:
		w.word(source.Text{})
		w.fold(text, at)
	}
}

// fold writes a text, and breaks its line at a lone space past the width. Its own line ends need an empty line.
func (w *yamlWriter) fold(text source.Text, at place) {
	s, margin, done := text.String(), max(at.margin, 0)+w.step, 0
	for i := range len(s) {
		if s[i] != '\n' && (s[i] != ' ' || at.isKey || i == 0 || i == len(s)-1 || s[i-1] == ' ' || s[i+1] == ' ') {
			continue
		}
		w.write(text.Slice(done, i))
		if done = i; s[i] == '\n' {
			w.out.WritePlain("\n")
		}
		if s[i] == '\n' || w.column > w.width {
			if done++; !strings.HasPrefix(s[done:], "\n") {
				w.indent(margin)
			}
		}
	}
	w.write(text.From(done))
}
