package hcl

import (
	"encoding/base64"
	"slices"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// expectWord fails the test unless "WORD" in a text is located at the only such word of its file.
func expectWord(t *testing.T, what string, in source.Text) {
	t.Helper()
	at := strings.Index(in.String(), "WORD")
	if at < 0 {
		t.Errorf("%s gives %q", what, in)
	} else if span := in.Slice(at, at+len("WORD")).Span(); span.String() != "WORD" {
		t.Errorf("in %s, the word is at %q", what, span)
	}
}

func TestAWordKeepsItsPlace(t *testing.T) {
	files := map[string]string{"word.tftpl": "\ufeff%{ if true ~}\r\n  $${a} ${a} WORD\r\n%{ endif ~}\r\n", "word.yaml": "a:\n  - WORD\n", "use.tftpl": "- ${a}\n"}
	for _, module := range []string{
		`out = "a\t\"\u00e9\\ $${x} WORD\n"`,
		`out = "e` + "\u0301" + ` WORD"`,
		`out = "${1} %{if true} ${"WORD"} %{endif}"`,
		"out = <<EOT\n\\n $${a} %%{b} WORD\nEOT\n",
		"out = <<-EOT\n    a\n\n      b: WORD\n    EOT\n",
		"\ufeffout = <<-EOT\r\n\ta\r\n\t\tWORD\r\n\tEOT\r\n",
		"out = <<-EOT\n  %{~ for v in [1] ~}\n    a ${~ v ~}  WORD\n  %{~ endfor ~}\n  EOT\n",
		"x = \"WORD\"\nx_type = string\nout = \"--${var.x}\"",
		"x = {}\nx_type = object({a = optional(string, \"WORD\")})\nout = var.x.a",
		"x = {WORD = 1}\nx_type = map(string)\nout = join(\",\", [for k, v in var.x : \"--${k}=${v}\"])",
		`out = yamlencode({a = {WORD = 1}})`,
		`out = yamlencode({a = "\"${format("%090d", 1)} WORD"})`,
		`out = yamlencode(["a\n  WORD\n"])`,
		`out = jsonencode({"<WORD" = 1})`,
		`out = yamlencode(merge(var.x, yamldecode(file("word.yaml"))))`,
		`out = jsondecode("{\"a\": \"WORD\"}").a`,
		`out = format("%s WORD %d", "a", 1)`,
		`out = formatlist("--%s", sort(distinct(compact(split(",", "a,WORD")))))[0]`,
		`out = indent(2, trimspace(chomp(" a\nWORD\n")))`,
		`out = replace("a MARK", "MARK", "WORD")`,
		`out = replace("\"WORD\":", "/\"(\\w+)\":/", "$1:")`,
		`out = upper(substr(regex("=(.*)", "a=bWORD")[0], 1, 4))`,
		`out = base64decode(base64encode("a WORD"))`,
		`out = templatefile("word.tftpl", {a = 1})`,
		`out = templatefile("use.tftpl", {a = "WORD"})`,
		`out = templatestring("$${a} WORD", {a = 1})`,
	} {
		expectWord(t, module, newHost(t, module, files).text())
	}
}

func TestEncodedTextKeepsItsPlaces(t *testing.T) {
	files := map[string]string{"word": "a WORD"}
	for _, module := range []string{`out = base64encode("${var.x} WORD")`, `out = base64gzip("a WORD")`, `out = filebase64("word")`, `out = "a WORD"`} {
		h := newHost(t, module, files)
		eval.Evaluate(Language(), func(r *eval.Run) { expectWord(t, module, Decoded(r, Eval(r, h.body.Get("out"), h))) })
	}
	document, fault := yaml.ParseDocument(newHost(t, `out = yamlencode({content = base64encode(file("word"))})`, files).text())
	if fault != nil {
		t.Fatal(fault)
	}
	data, err := base64.StdEncoding.DecodeString(document.Get("content").String())
	if err != nil {
		t.Fatal(err)
	}
	expectWord(t, "pasted base64", document.Get("content").Text().Decoded(string(data)))
}

// describeBody gives a line for each attribute, with the blocks around it, its value and its references.
func describeBody(outer []string, body *Body) (lines []string) {
	for _, attribute := range body.Attributes {
		words := append(slices.Clone(outer), attribute.Name.Span().String(), "=")
		eval.Evaluate(Language(), func(r *eval.Run) {
			words = append(words, source.Display(JSON(r, Eval(r, attribute.Value, &testHost{})).String()))
		})
		for _, names := range attribute.Value.References() {
			words = append(words, strings.Join(names, "."))
		}
		lines = append(lines, strings.Join(words, " "))
	}
	for _, block := range body.Blocks {
		inner := append(slices.Clone(outer), block.Type.String())
		for _, label := range block.Labels {
			inner = append(inner, label.Span().String())
		}
		lines = append(lines, describeBody(inner, block.Body)...)
	}
	return lines
}

func TestBodies(t *testing.T) {
	module := []string{
		`variable v default = "${a}"`,
		`resource t n z = [1,true] var.x.y`,
		`resource t n a = "b${var.z}" var.z`,
		`resource t n provisioner file content = null`,
	}
	for _, c := range []struct {
		name, content string
		want          []string
	}{
		{"a.tf", `variable "v" { default = "$${a}" }
			resource t "n" {
			  z = [1, can([for v in [] : {k = v.a, l = var.x.y[0].w}])]
			  provisioner "file" { content = null }
			  a = "b${var.z}"
			}`, module},
		{"a.tf.json", `{"variable": {"v": {"default": "${a}"}}, "resource": [{"t": {"n": {
			  "//": "a comment",
			  "z": [1.0, "${can([for v in [] : var.x.y[0]])}"],
			  "provisioner": [{"file": {"content": null}}],
			  "a": "b${var.z}"
			}}}]}`, module},
		{"b.tf.json", `{"data": {"t": {"n": {"part": {"a": 1}}}}}`, []string{`data t n part = {"a":1}`, "data t n part a = 1"}},
		{"a.tfvars.json", `{"a": {"b": "${c}"}}`, []string{`a = {"b":"${c}"}`}},
	} {
		parse := Parse
		if strings.HasSuffix(c.name, ".json") {
			parse = ParseJSON
		}
		if body, fault := parse(source.NewFile(c.name, []byte(c.content)).Text()); fault != nil {
			t.Errorf("%s: %v", c.name, fault)
		} else if got := describeBody(nil, body); !slices.Equal(got, c.want) {
			t.Errorf("%s has\n%s", c.name, strings.Join(got, "\n"))
		}
	}
}

func TestTypesInStrings(t *testing.T) {
	if got := newHost(t, "x = [1]\nx_type = \"list(string)\"\nout = jsonencode(var.x)", nil).text().String(); got != `["1"]` {
		t.Errorf("got %s", got)
	}
}
