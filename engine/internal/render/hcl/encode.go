package hcl

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/yamlwriter"
)

// YAML is yamlencode.
func YAML(r *eval.Run, v eval.Value) source.Text {
	style := func(s string, _ bool) yamlwriter.Style {
		if strings.Contains(s, "\n") {
			return yamlwriter.Allowed(s, yamlwriter.Literal)
		}
		return yamlwriter.Double
	}
	written := yamlwriter.Write(r, v, yamlwriter.Dialect{Step: 2, Width: 80, Order: byText, Style: style})
	if v.Kind == eval.Null || v.Kind == eval.Bool || v.IsNumber() {
		return r.Concat(written, source.Plain("...\n"))
	}
	return written
}

// JSON is jsonencode.
func JSON(r *eval.Run, v eval.Value) source.Text {
	return r.Capture(func() { writeJSON(r, v.Bare()) })
}

func writeJSON(r *eval.Run, v eval.Value) {
	switch v.Kind {
	case eval.Null:
		r.Write(source.Mapped("null", v.Span()))
	case eval.String:
		r.Write(quoteJSON(r, r.Format(v)))
	case eval.List, eval.Map:
		defer r.Enter(v.Span())()
		entries, brackets := r.Entries(v.Bare(), v.Span()), "[]"
		if v.Kind == eval.Map {
			entries, brackets = sorted(entries), "{}"
		}
		r.Write(source.Mapped(brackets[:1], v.Span()))
		for i, entry := range entries {
			if i > 0 {
				r.Write(source.Plain(","))
			}
			if v.Kind == eval.Map {
				r.Write(quoteJSON(r, entry.Key.Text))
				r.Write(source.Plain(":"))
			}
			writeJSON(r, entry.Value)
		}
		r.Write(source.Plain(brackets[1:]))
	default:
		r.Write(r.Format(v))
	}
}

// quoteJSON has the escapes of encoding/json, which include the signs of HTML.
func quoteJSON(r *eval.Run, t source.Text) source.Text {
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

// encode applies the call's encoding. Holes are encoded with the rest, so that whoever decodes it can check what is known.
func (c *call) encode(plain source.Text) eval.Value {
	if !plain.Known() && strings.Join(source.Literals(plain.String()), "") == "" {
		return c.opaque()
	}
	c.Reserve(plain.Len() / 3 * 4)
	switch c.name {
	case "urlencode":
		return eval.NewString(source.Encoded(url.QueryEscape(plain.String()), c.at, plain))
	case "base64gzip":
		c.Spend(1000 + plain.Len()/8)
		// Writing to memory cannot fail.
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		_, _ = w.Write([]byte(plain.String()))
		_, _ = w.Flush(), w.Close()
		plain = source.Encoded(packed.String(), c.at, plain)
	}
	return eval.NewString(source.Encoded(base64.StdEncoding.EncodeToString([]byte(plain.String())), c.at, plain))
}

// Decoded returns the text that a result of base64encode, base64gzip or filebase64 stands for, with its places.
// For any other string, it is its own text.
func Decoded(r *eval.Run, v eval.Value) source.Text {
	t := r.Format(v)
	for more := true; more; {
		t, more = t.Original()
	}
	return t
}

func base64Decode(c *call) eval.Value {
	data, err := base64.StdEncoding.DecodeString(c.args[0].String())
	if err != nil || !utf8.Valid(data) {
		return c.refuse()
	}
	return c.string(c.args[0].Text.Decoded(string(data)))
}
