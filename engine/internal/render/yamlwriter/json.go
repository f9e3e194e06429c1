package yamlwriter

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// CompactJSON writes a value as encoding/json does: on one line, without spaces, and with its keys in order.
func CompactJSON(r *eval.Run, v eval.Value) source.Text {
	return r.Capture(func() { writeJSON(r, v.Bare()) })
}

func writeJSON(r *eval.Run, v eval.Value) {
	switch v.Kind {
	case eval.Null:
		r.Write(source.Mapped("null", v.Span()))
	case eval.String:
		r.Write(QuoteJSON(r, r.Format(v)))
	case eval.List, eval.Map:
		defer r.Enter(v.Span())()
		entries, brackets := r.Entries(v.Bare(), v.Span()), "[]"
		if v.Kind == eval.Map {
			brackets = "{}"
			slices.SortStableFunc(entries, func(a, b eval.Entry) int { return strings.Compare(a.Key.String(), b.Key.String()) })
		}
		r.Write(source.Mapped(brackets[:1], v.Span()))
		for i, entry := range entries {
			if i > 0 {
				r.Write(source.Plain(","))
			}
			if v.Kind == eval.Map {
				r.Write(QuoteJSON(r, entry.Key.Text))
				r.Write(source.Plain(":"))
			}
			writeJSON(r, entry.Value)
		}
		r.Write(source.Plain(brackets[1:]))
	default:
		r.Write(r.Format(v))
	}
}

// QuoteJSON writes a string with the escapes of encoding/json, which include the signs of HTML.
func QuoteJSON(r *eval.Run, t source.Text) source.Text {
	var b source.Builder
	b.WritePlain(`"`)
	done := 0
	for i, c := range t.String() {
		if c >= ' ' && !strings.ContainsRune("\"\\<>&\u2028\u2029", c) {
			continue
		}
		// A string always has an encoding.
		escape, _ := json.Marshal(string(c))
		r.Append(&b, t.Slice(done, i))
		done = i + utf8.RuneLen(c)
		b.WriteFor(string(escape[1:len(escape)-1]), t.Slice(i, done))
	}
	r.Append(&b, t.From(done))
	b.WritePlain(`"`)
	return b.Text()
}
