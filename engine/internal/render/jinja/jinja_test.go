package jinja_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/jinja"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/testkit/sourcetest"
)

func explore(t *jinja.Template) template.Rendering { return evaluate(t.Render) }

// evaluate renders a text with the values. The names "u" and "v" are unknown, and other names undefined.
func evaluate(render func(*eval.Run, *eval.Scope) source.Text) template.Rendering {
	file := source.NewFile("values.json", []byte(values))
	return eval.Explore(34, []eval.Job{{Language: jinja.Language(), Do: func(r *eval.Run) {
		known, _ := jinja.Decode(r, file.Text())
		scope := &eval.Scope{Resolve: func(r *eval.Run, name string, at source.Span) (eval.Value, bool) {
			if name == "u" || name == "v" {
				return r.Unknown(name, at), true
			}
			return known.Map.Get(name)
		}}
		r.Emit(template.Output{Text: render(r, scope)})
	}}})
}

func parse(tb testing.TB, content string, options jinja.Options) *jinja.Template {
	tb.Helper()
	t, err := jinja.Parse(source.NewFile("t.j2", []byte(content)).Text(), options)
	if err != nil {
		tb.Fatalf("%.200q: %v", content, err)
	}
	return t
}

// render returns the baseline's text, with ${name} for a hole.
func render(tb testing.TB, content string, options jinja.Options) string {
	tb.Helper()
	rendering := explore(parse(tb, content, options))
	if len(rendering.Baseline) == 0 {
		tb.Fatalf("%q: %v", content, rendering.Unchecked)
	}
	return source.Display(rendering.Baseline[0].Text.String())
}

func expectTexts(t *testing.T, options jinja.Options, cases map[string]string) {
	t.Helper()
	for content, want := range cases {
		if got := render(t, content, options); got != want {
			t.Errorf("%q\n got %q\nwant %q", content, got, want)
		}
	}
}

func TestStatements(t *testing.T) {
	expectTexts(t, jinja.Options{}, map[string]string{
		"{% for a in [[1, [2]], 3] recursive %}{{ loop(a) if a is not number else a ~ ':' ~ loop.depth ~ ' ' }}{% endfor %}": "1:2 2:3 3:1 ",
		"{% if no %}a{% elif n > 5 %}b{% else %}c{% endif %}":                                                                "b",
		"{% for w in words if w != 'b' %}{{ loop.index }}{{ w }}{% endfor %}":                                                "1A2c",
		"{% for w in none_of %}a{% else %}b{% endfor %}":                                                                     "b",
		"{% for i in numbers %}{% set n = i %}{% endfor %}{{ n }}":                                                           "7",
		"{% set a, b = s.split(',') %}{{ b }}{{ a }}":                                                                        "RBACNode",
		"{% set flags %}--v={{ n }}{% endset %}[{{ flags }}]":                                                                "[--v=7]",
		"{% set l = [] %}{{ l.append('a') }}{% do l.extend(['b']) %}{{ l }}":                                                 "None['a', 'b']",
		"{% macro f(a, b=2) %}{{ a }}{{ b }}{% endmacro %}{{ f(1) }}{{ f(b=3, a=4) }}":                                       "1243",
		"{% load_yaml as m %}a: [1, 2]{% endload %}{{ m.a[1] }}":                                                             "2",
		"a\n  {%- if yes -%}\n b {# c #}\n{% endif %}\n{% raw %}{{ d }}{% endraw %}":                                         "ab \n\n{{ d }}",
		"{% if yes %}\r\na\r\n{% endif %}":                                                                                   "\na\n",
		"{{ 7 // 2 }} {{ 7 / 2 }} {{ 2 ** 3 }} {{ -7 % 3 }} {{ 'a' ~ 1 }} {{ '%03d' % 5 }}":                                  "3 3.5 8 2 a1 005",
	})
}

func TestAnsiblesSettings(t *testing.T) {
	expectTexts(t, jinja.Options{TrimBlocks: true, Engine: jinja.AnyAnsible}, map[string]string{
		"{% if yes %}\na{{ nothing }}\n{% endif %}\nb": "a\nb",
		"{% if yes %}\r\na\r\n{% endif +%}\nb":         "a\n\nb",
		"{% if\u00a0yes\u00a0%}\ra\r{% endif %}\rb":    "a\nb",
		"{{ n }}\nb": "7\nb",
	})
}

func TestFiltersOfAnsibleAndSalt(t *testing.T) {
	expectTexts(t, jinja.Options{}, map[string]string{
		"{{ 'yes' | bool }} {{ 'no' | ansible.builtin.bool }} {{ no | ternary('a', 'b') }}":   "True False b",
		`{{ 'v1.34.2' | regex_replace('^v(\\d+\\.\\d+).*', '\\1') }}`:                         "1.34",
		"{{ s | regex_search('R.*') }} {{ s is match('RBAC') }} {{ s is search('RBAC') }}":    "RBAC False True",
		"{{ 'v1.9.0' is version('v1.10', '<') }} {{ '1.30' | version_compare('1.4', 'ge') }}": "True True",
		"{{ gates | to_json }}":                                                                        `{"Beta": true, "Alpha": false}`,
		"{{ {'a': gates, 'b': ['x']} | to_nice_yaml(indent=2) }}":                                      "a:\n  Alpha: false\n  Beta: true\nb:\n- x\n",
		"{{ gates | yaml }}":                                                                           `{"Alpha": false, "Beta": true}`,
		"{{ ('a: [1]' | from_yaml).a }}":                                                               "[1]",
		"{{ {'a': {'x': 1}} | combine({'a': {'y': 2}}, recursive=true) }}":                             "{'a': {'x': 1, 'y': 2}}",
		"{{ gates | dict2items | rejectattr('value') | items2dict }}":                                  "{'Alpha': False}",
		"{{ [[1], [2, [3]]] | flatten }} {{ numbers | difference([1]) }}":                              "[1, 2, 3] [3, 2]",
		"{{ numbers | union([4, 1]) }} {{ numbers | intersect([2, 9]) }}":                              "[3, 1, 2, 4] [2]",
		"{{ '/a/b.c' | dirname }} {{ '/a/b.c' | basename }} {{ 'a b' | quote }} {{ 'a' | b64encode }}": "/a b.c 'a b' YQ==",
		"{{ {'a': gates} | traverse('a:Beta') }} {{ gates | traverse('x:y', 1) }}":                     "True 1",
	})
}

func TestWhatIsNotKnownIsAHole(t *testing.T) {
	expectTexts(t, jinja.Options{}, map[string]string{
		"--a={{ u }}/b":                          "--a=${u}/b",
		"{{ missing }}":                          "${missing}",
		"{{ u | default('a') }}":                 "${u}",
		"{{ ('A' ~ u ~ 'B') | lower }}":          "a${u}b",
		"{{ (['a'] + u) | join(',') }}":          "a,${an_item_of_u}",
		"{% for x in u %}-{{ x }}{% endfor %}":   "-${an_item_of_u}",
		"{{ s | no_such_filter | default('') }}": "${no_such_filter_Node_RBAC}",
		"{{ s | regex_replace('(?=a)', '') }}":   "${regex_replace_Node_RBAC_a}",
		"{% include 'other' %}":                  "${include_other}",
		"{% if u or yes %}a{% endif %}":          "a",
		"{% if u and no %}a{% endif %}":          "",
	})
}

func TestTextKeepsItsPlace(t *testing.T) {
	const content = "{% set flag = '--' ~ 'max-pods' %}{{ ('x ' ~ flag) | trim | replace('x ', '') }}={{ u }}"
	text := explore(parse(t, content, jinja.Options{})).Baseline[0].Text
	name, value, _ := text.From(2).Cut("=")
	if got := name.Span().String() + " " + value.Span().String(); got != "max-pods u" {
		t.Errorf("the name and the value lie at %q", got)
	}
}

func TestAnUnindentedDumpIsAHazard(t *testing.T) {
	for content, want := range map[string]int{
		"a:\n  {{ u | to_nice_yaml }}":             1,
		"a:\n  {{ u | to_nice_yaml | indent(2) }}": 0,
		"a:\n  {{ gates | to_nice_yaml }}":         0,
		"{{ u | to_nice_yaml }}":                   0,
	} {
		if got := explore(parse(t, content, jinja.Options{})).Baseline[0].Hazards; len(got) != want {
			t.Errorf("%q has the hazards %v", content, got)
		}
	}
}

func TestSyntaxErrors(t *testing.T) {
	for content, want := range map[string]string{
		"a {{ b":                          "this {{ is never closed",
		"{% if a %}b":                     "this block is never closed: expected {% endif %}",
		"{% for a in b %}{% endif %}":     "unexpected tag endif",
		"{{ .Values.a }}":                 "expected an expression",
		"{{ a b }}":                       "expected the end of the tag",
		strings.Repeat("{% if a %}", 300): "the template is nested more than 200 levels deep",
		"{{ " + strings.Repeat("-", 300) + "1 }}": "the template is nested more than 200 levels deep",
	} {
		_, err := jinja.Parse(source.NewFile("t.j2", []byte(content)).Text(), jinja.Options{})
		if err == nil || err.Message != want || err.Span.IsZero() {
			t.Errorf("%.40q gives %+v, want %q", content, err, want)
		}
	}
}

func TestATemplatePastALimitIsNotChecked(t *testing.T) {
	for content, want := range map[string]string{
		"{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}": "steps",
		"{{ range(99999999999) | length }}":                                            "steps",
		"{{ 'a' * 99999999999 }}":                                                      "steps",
		"{{ text | indent(999999999) }}":                                               "bytes of output",
		"{% set a = 'ab' %}" + strings.Repeat("{% set a = a ~ a %}", 40):               "steps",
		"{% set a = [1] %}" + strings.Repeat("{% set a = a + a %}", 40):                "steps",
		"{% set a = [1] %}" + strings.Repeat("{% set a = [a, a] %}", 40) + "{{ a }}":   "steps",
		"{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}":                              "levels of nesting",
		"{% set a = [] %}{% do a.append(a) %}{{ a | to_json }}":                        "levels of nesting",
	} {
		rendering := explore(parse(t, content, jinja.Options{}))
		if len(rendering.Baseline) != 0 || len(rendering.Unchecked) != 1 || !strings.HasSuffix(rendering.Unchecked[0].Message, want) {
			t.Errorf("%.60q gives %v, want the limit on %s", content, rendering.Unchecked, want)
		}
	}
}

func TestKnownValuesLeaveNoHolesAndNoVariants(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		content := plain.generate(random, "body", 4)
		if rendering := explore(parse(t, content, jinja.Options{})); !rendering.Baseline[0].Text.Known() || len(rendering.Variants) > 0 {
			t.Errorf("%q gives %+v", content, rendering)
		}
	}
}

// A misuse that Python would refuse must still give a value, since the branch may never run.
func TestAnyOperationTakesAnyOperands(t *testing.T) {
	operands := strings.Fields(`u missing nothing yes n -1 1.5 s empty words none_of gates users ('a'~u) (words+u)`)
	names := strings.Fields(`default length bool ternary int float abs round to_json to_nice_yaml to_yaml yaml from_yaml load_yaml combine
		dictsort dict2items items2dict traverse list sort unique reverse flatten map select rejectattr union difference join first last max sum
		string lower trim replace indent quote yaml_dquote comment format split basename dirname capitalize regex_replace regex_search ipwrap
		version match divisibleby in contains get pop setdefault items keys values copy update append extend insert remove index strip
		splitlines startswith find zip zip_longest product batch groupby subelements extract rekey_on_member symmetric_difference path_join splitext
		normpath urlsplit regex_findall regex_escape b64decode hash title pow human_to_bytes tojson from_yaml_all type_debug any subset truthy rsplit`)
	random := rand.New(rand.NewPCG(3, 3))
	pick := func() string { return operands[random.IntN(len(operands))] }
	for _, name := range names {
		var content strings.Builder
		for _, subject := range operands {
			for _, args := range []string{"", pick(), pick(), pick() + ", " + pick(), pick() + ", " + pick() + ", " + pick()} {
				fmt.Fprintf(&content, "{{ (%s) | %s(%s) }}{{ (%[1]s).%[2]s(%[3]s) | length }}", subject, name, args)
			}
		}
		if rendering := explore(parse(t, content.String(), jinja.Options{})); len(rendering.Baseline)+len(rendering.Unchecked) == 0 {
			t.Errorf("%s gives nothing", name)
		}
	}
}

func FuzzRender(f *testing.F) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 40 {
		f.Add(strings.NewReplacer("words", "u", "yes", "v").Replace(plain.generate(random, "body", 3)), true)
	}
	f.Add("{% from 'a' import b as c %}{% import_yaml 'd' as e %}{% extends 'f' %}", false)
	f.Fuzz(func(t *testing.T, content string, trim bool) {
		parsed, err := jinja.Parse(source.NewFile("t.j2", []byte(content)).Text(), jinja.Options{TrimBlocks: trim, StripBlocks: trim, Engine: map[bool]jinja.Engine{true: jinja.AnyAnsible}[trim]})
		if err != nil {
			sourcetest.Inside(t, err.Span)
			return
		}
		rendering := explore(parsed)
		for _, variant := range rendering.Variants {
			rendering.Baseline = append(rendering.Baseline, variant.Outputs...)
		}
		for _, output := range rendering.Baseline {
			for i := range min(output.Text.Len(), 1000) {
				sourcetest.Inside(t, output.Text.Slice(i, i+1).Span())
			}
		}
	})
}
