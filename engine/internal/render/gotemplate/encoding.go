package gotemplate

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	yamlv2 "go.yaml.in/yaml/v2"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/yamlwriter"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

func encodingFunctions() map[string]function {
	return map[string]function{
		"toYaml": {1, Call.toYAML}, "toYamlPretty": {1, Call.toYAML},
		"toJson": {1, Call.toJSON}, "toRawJson": {1, Call.toJSON}, "toPrettyJson": {1, Call.toJSON},
		"fromYaml": {1, Call.decode}, "fromYamlArray": {1, Call.decode}, "fromJson": {1, Call.decode}, "fromJsonArray": {1, Call.decode},
		"b64enc": {1, Call.toBase64}, "b64dec": {1, Call.fromBase64},
		"sha256sum": whole(func(s string) string { return eval.Digest("sha256", s) }),
	}
}

// toYAML writes as Helm does: through JSON and go-yaml v2, or for toYamlPretty with go-yaml v3.
func (c Call) toYAML() eval.Value {
	dialect := yamlwriter.Dialect{Step: 2, Width: 80, Order: naturally, Style: styleOf, Float: wholeIfItIs}
	if c.Name == "toYamlPretty" {
		dialect.Width, dialect.IndentsLists, dialect.Float = math.MaxInt, true, nil
	}
	text := yamlwriter.Write(c.Run, c.placed(c.Args[0]), dialect)
	return c.textResult(text.Slice(0, text.Len()-len("\n")))
}

// placed lets what no file holds, such as the value of a --var, count as written at the call, and makes an input of
// each empty string, as the user may fill it in. It changes collections in place.
func (c Call) placed(v eval.Value) eval.Value {
	if v.Kind < eval.List {
		if v.Text.Pieces() == 0 {
			v.Text = source.Mapped(v.String(), c.Span)
		}
		return v
	}
	defer c.Enter(c.Span)()
	for i, item := range v.Items() {
		v.List.Values[i] = c.placed(item)
	}
	for _, entry := range v.Map.Entries() {
		if !v.Fixed() && (entry.Value.Kind == eval.Map || entry.Value.Kind == eval.String && entry.Value.Text.Len() == 0) {
			entry.Value = c.Member(v, entry.Key, c.Span)
		}
		v.Map.Set(c.placed(entry.Key), c.placed(entry.Value))
	}
	return v
}

// wholeIfItIs spells a float as the integer that it is read back as from JSON.
func wholeIfItIs(s string) string {
	if f, _ := strconv.ParseFloat(s, 64); f == math.Trunc(f) && math.Abs(f) < math.MaxUint64 {
		return strconv.FormatFloat(f, 'f', -1, 64)
	}
	return s
}

func styleOf(s string, _ bool) yamlwriter.Style {
	switch {
	case strings.Contains(s, "\n"):
		return yamlwriter.Allowed(s, yamlwriter.Literal)
	case readsAsOtherType(s):
		return yamlwriter.Double
	}
	return yamlwriter.Allowed(s, yamlwriter.Plain)
}

// readsAsOtherType reports whether a bare string would be null, a Boolean, a number or a time. Few need the library's word.
func readsAsOtherType(s string) bool {
	if s == "" {
		return true
	}
	isWord := len(s) <= len("false") && strings.ContainsAny(s[:1], "yYnNtTfFoO~")
	if !isWord && (!strings.ContainsAny(s[:1], "+-.0123456789") || strings.HasPrefix(s, "--")) {
		return false
	}
	written, err := yamlv2.Marshal(s)
	return err == nil && written[0] == '"'
}

// naturally orders keys as go-yaml does: other characters before letters, and runs of digits by their value.
func naturally(x, y eval.Value) int {
	a, b := []rune(x.String()), []rune(y.String())
	at := 0
	for at < len(a) && at < len(b) && a[at] == b[at] {
		at++
	}
	if at == len(a) || at == len(b) {
		return len(a) - len(b)
	}
	if unicode.IsLetter(a[at]) != unicode.IsLetter(b[at]) {
		if unicode.IsLetter(a[at]) {
			return 1
		}
		return -1
	}
	start := at
	for start > 0 && unicode.IsDigit(a[start-1]) {
		start--
	}
	left, right := leadingDigits(a[start:]), leadingDigits(b[start:])
	m, _ := strconv.ParseFloat(left, 64)
	n, _ := strconv.ParseFloat(right, 64)
	return cmp.Or(cmp.Compare(m, n), len(left)-len(right), int(a[at]-b[at]))
}

func leadingDigits(text []rune) string {
	s := string(text)
	return s[:len(s)-len(strings.TrimLeftFunc(s, unicode.IsDigit))]
}

func (c Call) toJSON() eval.Value {
	v := c.withJSONNumbers(c.placed(DeepCopy(c.Run, c.Args[0])))
	if c.Name == "toPrettyJson" {
		return c.textResult(c.escapeHTML(c.Dump(v, eval.Style{Indent: 2, SortKeys: true}), true))
	}
	text := yamlwriter.CompactJSON(c.Run, v)
	if c.Name == "toRawJson" {
		text = c.escapeHTML(text, false)
	}
	return c.textResult(text)
}

// escapeHTML puts in or takes out the escapes that encoding/json has for the signs of HTML.
func (c Call) escapeHTML(text source.Text, escapes bool) source.Text {
	for _, sign := range "<>&" {
		from, to := string(sign), fmt.Sprintf(`\u%04x`, sign)
		if !escapes {
			from, to = to, from
		}
		text = c.Replace(text, from, to, -1)
	}
	return text
}

// withJSONNumbers respells the floats of a value in place, and makes null of what is missing.
func (c Call) withJSONNumbers(v eval.Value) eval.Value {
	if written, err := json.Marshal(v.Float()); v.Kind == eval.Float && err == nil {
		v.Text = source.Mapped(string(written), v.Span())
	} else if v.Kind == eval.Function {
		v = eval.NewNull(c.Span)
	}
	for i, item := range v.Items() {
		v.List.Values[i] = c.withJSONNumbers(item)
	}
	for _, entry := range v.Map.Entries() {
		v.Map.Set(entry.Key, c.withJSONNumbers(entry.Value))
	}
	return v
}

// decode reads a map or, for the functions that are named so, a list. Helm puts what is wrong with a map under the key Error.
func (c Call) decode() eval.Value {
	text, wanted, empty := c.text(0), yaml.Map, eval.NewMap(c.Span)
	if strings.HasSuffix(c.Name, "Array") {
		wanted, empty = yaml.List, eval.NewList(nil, c.Span)
	}
	documents, fault := c.ParseYAML(text)
	if fault != nil && fault.Limit {
		c.Skip(*fault)
	}
	switch {
	case fault == nil && len(documents) > 0 && documents[0].Is(wanted):
		return c.result(Data(c.Run, documents[0], Floats, nil))
	case !text.Known() || fault != nil && !fault.IsFault():
		return c.Unknown()
	case fault == nil && (len(documents) == 0 || documents[0].Is(yaml.Null)):
		return c.result(empty)
	case wanted == yaml.List:
		return c.Unknown()
	}
	empty.Map.Set(eval.NewString(source.Mapped("Error", c.Span)), eval.NewString(c.Concat(source.Plain("error: "), c.Unknown().Text)))
	return empty
}

// toBase64 encodes holes with the rest, so that whoever decodes the text can check what is known.
func (c Call) toBase64() eval.Value {
	plain := c.text(0)
	if !plain.Known() && !strings.Contains(plain.String(), "\n") {
		return c.Unknown()
	}
	c.Reserve(base64.StdEncoding.EncodedLen(plain.Len()))
	return c.textResult(source.Encoded(base64.StdEncoding.EncodeToString([]byte(plain.String())), c.Span, plain))
}

func (c Call) fromBase64() eval.Value {
	text := c.text(0)
	data, err := base64.StdEncoding.DecodeString(text.String())
	if err != nil {
		return c.Unknown()
	}
	return c.textResult(text.Decoded(string(data)))
}
