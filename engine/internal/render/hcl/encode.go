package hcl

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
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
func JSON(r *eval.Run, v eval.Value) source.Text { return yamlwriter.CompactJSON(r, v) }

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

func digest(c *call) eval.Value {
	return c.string(source.Plain(eval.Digest(c.name, c.args[0].String())))
}

func base64Decode(c *call) eval.Value {
	data, err := base64.StdEncoding.DecodeString(c.args[0].String())
	if err != nil || !utf8.Valid(data) {
		return c.refuse()
	}
	return c.string(c.args[0].Text.Decoded(string(data)))
}
