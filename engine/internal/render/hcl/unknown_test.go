package hcl

import (
	"slices"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/engine/internal/testkit/templatetest"
)

// Each case has a module, the baseline's text, and the variants.
func TestHolesAndBranches(t *testing.T) {
	for _, c := range [][]string{
		{`out = "a=${var.x}"`, "a=${var.x}"},
		{`out = "${var.x ? "a" : "b"}"`, "b", "when var.x is true: a"},
		{"x = true\n" + `out = "%{if var.x}a%{else}b%{endif}"`, "a", "when var.x is false: b"},
		{"x = \"true\"\n" + `out = var.x ? "a" : "b"`, "a", "when var.x is false: b"},
		{`out = true ? "a" : "b"`, "a"},
		{"x = \"a\"\n" + `out = var.x == "b" ? "is" : var.x != "" ? "other" : "none"`, "other", "when var.x == 'b': is", "when var.x == '': none"},
		{"x = null\n" + `out = var.x != null ? "--x=${var.x}" : ""`, "", "when var.x != null: --x=${var.x}"},
		{"x = 1\ny = false\n" + `out = var.x > 2 && !var.y ? "a" : "b"`, "b", "when var.x > 2: a"},
		{"x = []\n" + `out = "%{for v in var.x}--x=${v} %{endfor}"`, "", "when var.x is not empty: --x=${an_item_of_var.x} "},
		{"x = []\n" + `out = length(var.x) > 0 ? "--x=${join(",", var.x)}" : ""`, "", "when var.x is not empty: --x=${an_item_of_var.x}"},
		{`out = join(" ", [for k, v in var.x : "--${k}=${v}"])`, "--${a_key_of_var.x}=${an_item_of_var.x}"},
		{"x = [\"a\"]\n" + `out = [for v in var.x : "--${v}" if v != "a"]`, "[]", `when var.x[0] != 'a': ["--${var.x_0}"]`},
		{"x = {on = false}\n" + `out = var.x.on ? "a" : "b"`, "b", "when var.x.on is true: a"},
		{"x = {}\nx_type = object({on = optional(bool, false)})\n" + `out = var.x.on ? "a" : "b"`, "b", "when var.x.on is true: a"},
		{"x = {}\n" + `out = try(var.x.on, false) ? "a" : "b"`, "b", "when var.x.on is true: a"},
		{"x = {}\n" + `out = lookup(var.x, "on", false) ? "a" : "b"`, "b", "when var.x.on is true: a"},
		{"x = {}\n" + `out = can(var.x.a) ? "--a=${var.x.a}" : ""`, "", "when var.x.a is defined and `can(var.x.a)` holds: --a=${var.x.a}"},
		{"x = {}\n" + `out = try("--a=${var.x.a}", "")`, "", "when var.x.a is defined: --a=${var.x.a}"},
		{"x = {}\n" + `out = merge({on = false}, var.x).on ? "a" : "b"`, "b", "when var.x.on is true: a"},
		{"x = \"b\"\n" + `out = can(regex("^a", var.x)) ? "a" : "b"`, "b", "when `can(regex(\"^a\", var.x))` holds: a"},
		{"x = \"b\"\n" + `out = contains(["a", "c"], var.x) ? "a" : "b"`, "b", "when var.x == 'a': a"},
		{"x = \"b\"\n" + `out = startswith(var.x, "a") ? "a" : "b"`, "b", "when var.x starts with 'a': a"},
		{`out = try(var.x.a, "--default")`, "${var.x.a}", "when var.x.a is not defined: --default"},
		{`out = try({}.a ? "a" : "b", [for v in {}.a : "c"], "d")`, "d"},
		{`out = try(var.x.a, "")`, "${var.x.a}"},
		{`out = try(file("absent"), "--default")`, "${file_absent}", "when `file(\"absent\")` fails: --default"},
		{`out = lookup(var.x, "a", "--default")`, "${var.x.a}", "when var.x.a is not defined: --default"},
		{`out = coalesce(var.x, "--default")`, "${var.x}", "when var.x is empty: --default"},
		{"x = \"a\"\n" + `out = coalesce(var.x, "--default")`, "a", "when var.x is empty: --default"},
		{`out = {dev = "--a", prod = "--b"}[var.x]`, "${dev_a_prod_b_var.x}", "when var.x == 'dev': --a", "when var.x == 'prod': --b"},
		{"x = \"dev\"\n" + `out = {dev = "--a", prod = "--b"}[var.x]`, "--a"},
		{`out = "a${{}.b}c${null}"`, "a${value_.b}c${value_null}"},
		{`out = merge(var.x, {a = 1})`, `{"a":1,"${a_key_of_a_1}":${an_item_of_a_1}}`},
		{`out = merge([for v in var.x : {a = v}]...)`, `{"a":${an_item_of_var.x},"${a_key_of_a_an_item_of_var.x}":${an_item_of_a_an_item_of_var.x}}`},
		{`out = concat(["a"], var.x, ["b"])`, `["a",${an_item_of_var.x},"b"]`},
		{`out = join(",", compact(flatten(["a", var.x, "", ["b${var.y}"]])))`, "a,${var.x},b${var.y}"},
		{`out = [length(concat(["a"], var.x)), length(["a", var.x]), var.x + 1, uuid()]`, "[${length_a_an_item_of_var.x},2,${sum_var.x_1},${uuid}]"},
		{`out = map("a", list(1, "b"), "c", list(var.x))`, `{"a":["1","b"],"c":[${var.x}]}`},
		{`out = var.x[*].a`, "[${an_item_of_var.x.a}]"},
		{`out = format("--a=%s --b=%d --c=%q", var.x, var.y, var.z)`, `--a=${var.x} --b=${var.y} --c="${var.z}"`},
		{`out = formatlist("--a=%s", var.x)`, `["--a=${var.x}"]`},
		{`out = upper(trimspace(replace(" a${var.x}a ", "/[a-z]/", "b")))`, "B${var.x}B"},
		{`out = yamldecode("a: ${var.x}\nb: c-${var.y}\nd: 1\n")`, `{"a":${var.x},"b":"c-${var.y}","d":1}`},
		{`out = templatefile("files/a.txt", {})`, "${a}"},
		{`out = templatefile("files/deep/list.tftpl", var.x)`, "  - ${an_item_of_var.x.items}"},
	} {
		var got []string
		for _, line := range templatetest.Describe(newHost(t, c[0], testFiles).explore()) {
			got = append(got, strings.Replace(line, "out: ", "", 1))
		}
		if !slices.Equal(got, c[1:]) {
			t.Errorf("%s\n got %q\nwant %q", c[0], got, c[1:])
		}
	}
}

// outline spells what the YAML reader makes of a text: "?" for a value of unknown type, and "..." for an open map.
func outline(n *yaml.Node) string {
	var members []string
	for _, entry := range n.Entries {
		members = append(members, entry.Key.String()+":"+outline(entry.Value))
	}
	for _, item := range n.Items {
		members = append(members, outline(item))
	}
	if n.Open {
		members = append(members, "...")
	}
	switch n.Kind {
	case yaml.Map:
		return "{" + strings.Join(members, " ") + "}"
	case yaml.List:
		return "[" + strings.Join(members, " ") + "]"
	case yaml.Unknown:
		return "?"
	case yaml.String:
		return "'" + source.Display(n.String()) + "'"
	}
	return n.String()
}

func TestEncodedHolesAreReadBack(t *testing.T) {
	for expression, want := range map[string]string{
		`{a = var.x, b = 1}`:                            "{a:? b:1}",
		`{a = var.x + 1, b = var.x == 1, c = "1"}`:      "{a:? b:? c:'1'}",
		`{a = "v${var.x}: #", b = ["${var.x}", true]}`:  "{a:'v${var.x}: #' b:[? true]}",
		`{a = merge(var.x, {b = 1}), c = 2}`:            "{a:{b:1 ...} c:2}",
		`{a = merge(var.x, {}), c = 2}`:                 "{a:{...} c:2}",
		`merge({a = 1}, var.x)`:                         "{a:1 ...}",
		`{(var.x) = {a = 1}, "k${var.x}" = [1], b = 2}`: "{b:2 ...}",
		`{a = concat(["b"], var.x), c = 2}`:             "{a:['b' ?] c:2}",
		`{a = "${var.x}\n  b\n${var.y}", c = 2}`:        "{a:'${var.x}\n  b\n${var.y}' c:2}",
		`{a = "b\n${var.x}\n  c\n", d = 2}`:             "{a:'b\n${var.x}\n  c\n' d:2}",
		`[{a = [{b = var.x}]}]`:                         "[{a:[{b:?}]}]",
	} {
		for _, function := range []string{"yamlencode", "jsonencode"} {
			written := newHost(t, "out = "+function+"("+expression+")", nil).text()
			for _, reader := range []yaml.Reader{yaml.Libyaml, yaml.Component, yaml.Talos} {
				if n, fault := reader.ParseDocument(written); fault != nil {
					t.Errorf("%s: %v", source.Display(written.String()), fault)
				} else if got := strings.ReplaceAll(outline(n), " ...]", "]"); got != want {
					t.Errorf("%s\n got %s\nwant %s", source.Display(written.String()), got, want)
				}
			}
		}
	}
}
