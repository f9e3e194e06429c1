package helm

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
)

// generator makes charts whose values are all known, and on which Helm does not fail.
type generator struct {
	*rand.Rand
	// defines counts those that a template may include.
	defines int
}

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

// fill picks a form, and puts an expression in place of each @s (string), @i (integer), @b (Boolean), @l (list), @m (map) and @a (any).
func (g *generator) fill(depth int, forms ...string) string {
	var b strings.Builder
	form := g.pick(forms...)
	for i := 0; i < len(form); i++ {
		if form[i] != '@' {
			b.WriteByte(form[i])
			continue
		}
		i++
		b.WriteString(g.expression(form[i], depth-1))
	}
	return b.String()
}

var leaves = map[byte][]string{
	's': {`$.Values.text`, `$.Values.word`, `$.Values.map.text`, `$.Values.global.word`, `$.Chart.Name`, `$.Chart.AppVersion`, `$.Release.Name`, `"a-b_c"`, `""`, `" x y "`, `"1.5"`, `($.Files.Get "files/a.txt")`},
	'i': {`0`, `1`, `3`, `12`, `(int $.Values.number)`},
	'b': {`true`, `false`, `$.Values.ready`},
	'l': {`$.Values.list`, `(list)`, `(list "b" "a" "b")`, `($.Files.Lines "files/a.txt")`},
	'm': {`$.Values.map`, `$.Values.tree`, `$.Values.global`, `$.Values.sub`, `(dict)`},
	'a': {`$.Values.number`, `$.Values.any`, `$.Values.tree`, `$.Values.list`, `$.Values.text`},
}

var forms = map[byte][]string{
	's': {
		`upper @s`, `lower @s`, `title @s`, `trim @s`, `trimAll "a " @s`, `trimPrefix "a" @s`, `trimSuffix "c" @s`, `nospace @s`, `quote @s @i`, `squote @s`, `cat @s @i`,
		`indent @i @s`, `nindent @i @s`, `replace "a" @s @s`, `repeat 2 @s`, `printf "%s=%v %q %03d" @s @a @s @i`, `print @s @i @i`, `toString @a`, `join "," @l`,
		`toYaml @a`, `toYaml @m`, `toYaml @l`, `toYaml @s`, `toJson @a`, `toPrettyJson @m`, `toRawJson @m`, `toYamlPretty @m`, `b64enc @s`, `b64enc @s | b64dec`, `sha256sum @s`,
		`default "d" @s`, `ternary @s @s @b`, `coalesce @s "z"`, `kindOf @a`, `typeOf @a`, `regexReplaceAll "([a-c])" @s "<${1}>"`, `regexFind "[a-z]+" @s`,
		`tpl $.Values.template $`, `b64enc @s | trunc @i`, `b64enc @s | trunc -3`, `b64enc @s | substr 0 @i`, `base @s`, `dig "map" "text" "d" $.Values.AsMap`, `get @m "text" | toString`,
		`($.Files.Glob "files/*").AsConfig`, `(split "-" @s)._0`, `required "r" $.Chart.Version`,
	},
	'i': {`add @i @i | int`, `mul @i 2 | int`, `sub (max @i 5) 2 | int`, `div @i 2 | int`, `mod @i 3 | int`, `min @i @i | int`, `len @l`, `len @m`, `add1 @i | int`, `atoi "42"`, `floor 2.5 | int`},
	'b': {
		`not @a`, `empty @a`, `eq @s @s`, `ne @i @i`, `lt @i @i`, `and @b @b`, `or @b @b`, `contains "a" @s`, `hasPrefix "a" @s`, `hasSuffix "c" @s`, `has @s @l`,
		`hasKey @m "text"`, `hasKey @m "gone"`, `kindIs "map" @a`, `kindIs "invalid" $.Values.missing`, `regexMatch "^[a-z]" @s`, `all @s @l`, `any @s @m`, `deepEqual @s @s`,
	},
	'l': {
		`list @s @s`, `append @l @s`, `prepend @l @s`, `concat @l @l (list "c")`, `uniq @l`, `compact @l`, `without @l "a"`, `reverse @l`, `sortAlpha (concat @l (list "c"))`,
		`keys @m | sortAlpha`, `splitList "-" @s`, `rest (append @l "a")`, `initial (append @l "a")`, `toStrings (until @i)`,
	},
	'm': {
		`dict "text" @s "b" @a`, `merge (deepCopy @m) (deepCopy @m)`, `mergeOverwrite (deepCopy @m) (deepCopy @m)`, `omit @m "text"`, `pick @m "text" "a10"`,
		`set (deepCopy @m) "k" @l`, `unset (deepCopy @m) "text"`, `toJson @m | fromJson`, `toYaml @m | fromYaml`,
	},
	'a': {`list @a @i`, `default @m @a`, `mulf @i 0.1`, `float64 @i`, `and @a @s`, `first (append @l "a")`, `last (prepend @l "a")`},
}

func (g *generator) expression(sort byte, depth int) string {
	switch {
	case depth <= 0 || g.IntN(4) == 0:
		return g.pick(leaves[sort]...)
	case sort == 'b' && g.IntN(4) == 0:
		operator := func() string { return g.pick(">=", "<", ">", "<=", "~", "^", "=", "", "!=", ">= ") }
		bound := func() string { return g.pick("1.30", "1.30.2", "v1.31.0", "1.30.x", "1", "1.30.0-0", "0.2.1") }
		constraint := operator() + bound() + g.pick("", "", ", "+operator()+bound(), " || "+operator()+bound())
		return fmt.Sprintf("(semverCompare %q %q)", constraint, g.pick("1.30.0", "v1.30.2", "1.31.4+k3s1", "1.29", "2.0.0", "0.2.5"))
	case sort == 's' && g.defines > 0 && g.IntN(8) == 0:
		return fmt.Sprintf(`(include "d%d" $)`, g.IntN(g.defines))
	}
	return "(" + g.fill(depth, forms[sort]...) + ")"
}

func (g *generator) statements(depth int) string {
	var b strings.Builder
	action := func(content string) {
		b.WriteString(g.pick("{{ ", "{{- ") + content + g.pick(" }}", " }}", " -}}") + g.pick("", " ", "\n", "x\n  "))
	}
	for range 1 + g.IntN(3) {
		if depth == 0 || g.IntN(2) == 0 {
			action(g.fill(4, "@s", "@s", "@a", "@i", "@b", "@l", "@m", "$v = @s", "$v"))
			continue
		}
		opener := g.fill(3, "if @b", "if @a", "with @s", "range @l", "range $k, $v := @m")
		if action(opener); strings.HasPrefix(opener, "range $k") {
			action(`printf "%s %v" $k $v`)
		} else if !strings.HasPrefix(opener, "if") {
			action(".")
		}
		if b.WriteString(g.statements(depth - 1)); g.IntN(2) == 0 && !strings.HasPrefix(opener, "range $k") {
			action("else")
			b.WriteString(g.statements(depth - 1))
		}
		action("end")
	}
	return b.String()
}

var texts = []string{
	"", "a", "a-b-c", "true", "no", "y", "null", "~", "12", "1e3", "0x1F", "1.30", "1:30", "2024-01-02", "5%", "-", "- a", "a: b", "a #b", "#a", "--v=2", "*a", "it's", `say "a"`,
	"<a&b>", " a", "a ", "a\nb", "a\nb\n", "a\n\n", " a\nb", "a \nb", "a\tb", "né", "[a]", "a,b", `a\b`,
	strings.Repeat("some words ", 12) + "end", strings.Repeat("a: b ", 30) + "c", strings.Repeat("tab\t  ", 20) + "c",
}

// data returns a value as JSON, which YAML reads too.
func (g *generator) data(sort byte, depth int) string {
	var members []string
	switch {
	case sort == 'a' && depth > 0:
		return g.data(g.pick("s", "s", "n", "b", "l", "m", "t")[0], depth-1)
	case sort == 'n':
		return g.pick("0", "7", "110", "2.5", "1000000", "123456789", "-3")
	case sort == 'b':
		return g.pick("true", "false")
	case sort == 'l':
		for range g.IntN(4) {
			members = append(members, g.data('s', 0))
		}
		return "[" + strings.Join(members, ", ") + "]"
	case sort == 't':
		return "[" + g.data('m', depth) + ", " + g.data('l', depth) + "]"
	case sort == 'm':
		for _, key := range []string{"b", "a10", "a9", "A", "_a", "a-b", "a.b", "1", "true", "a01"} {
			if g.IntN(4) == 0 {
				members = append(members, fmt.Sprintf("%q: %s", key, g.data('a', depth)))
			}
		}
		return "{" + strings.Join(members, ", ") + "}"
	}
	text, _ := json.Marshal(g.pick(texts...))
	return string(text)
}

// values returns a file of them. One that is not complete overrides some, and deletes one.
func (g *generator) values(complete bool) string {
	gone := `"default"`
	if !complete {
		gone = "null"
	}
	var b strings.Builder
	for _, line := range []string{
		"text: " + g.data('s', 0), "word: " + g.pick("a", "abc", "a-b"), "number: " + g.pick("0", "2", "7", "2.5"), "ready: " + g.data('b', 0), "list: " + g.data('l', 0),
		"map: {text: " + g.data('s', 0) + ", gone: " + gone + "}", "tree: {" + g.pick("a", "b") + ": " + g.data('m', 3) + "}", "global: {word: " + g.pick("g", "h") + "}",
		"template: '{{ .Values.word | upper }}'", "sub: {word: " + g.pick("p", "q") + "}",
	} {
		if complete || g.IntN(2) == 0 {
			b.WriteString(line + "\n")
		}
	}
	if complete {
		b.WriteString("any: " + g.data('a', 3) + "\n")
	}
	return b.String()
}

// chart returns the files of a chart with a subchart and a library, by their paths. Each template is one object whose
// data is a generated text, in JSON, so that it need not be YAML.
func (g *generator) chart(templates int) map[string]string {
	files := map[string]string{
		"Chart.yaml":              "apiVersion: v2\nname: top\nversion: 0.1.0\nappVersion: \"1.2\"\ndependencies:\n- {name: inner, alias: sub, version: 0.1.0}\n- {name: lib, version: 0.1.0}\n- {name: inner, alias: unused, version: 0.1.0, condition: unused.enabled}\n",
		"charts/inner/Chart.yaml": "apiVersion: v2\nname: inner\nversion: 0.1.0\n",
		"charts/lib/Chart.yaml":   "apiVersion: v2\nname: lib\nversion: 0.1.0\ntype: library\n",
		"values-prod.yaml":        g.values(false) + "unused: {enabled: false}\n",
	}
	var helpers strings.Builder
	for g.defines = 0; g.defines < 4; g.defines++ {
		fmt.Fprintf(&helpers, "{{ define \"d%d\" }}{{ $v := 0 }}%s{{ end }}\n", g.defines, g.statements(0))
	}
	files["charts/lib/templates/_helpers.tpl"], files["templates/_helpers.tpl"] = helpers.String(), `{{ define "d0" }}the parent's{{ end }}`
	for _, dir := range []string{"", "charts/inner/"} {
		files[dir+"values.yaml"], files[dir+"files/a.txt"] = g.values(true), "one\ntwo\n"
		for i := range templates {
			name := fmt.Sprint(dir, "templates/", i, ".yaml")
			files[name] = fmt.Sprintf("{{- define %q }}{{ $v := 0 }}%s{{ end -}}\nkind: ConfigMap{{ .Values.missing }}\ndata: {{ include %[1]q . | toJson }}\n", name, g.statements(2))
		}
	}
	return files
}
