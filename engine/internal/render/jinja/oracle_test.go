package jinja_test

import (
	"math/rand/v2"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/jinja"
	"github.com/kubevet/kubevet/engine/internal/testkit/templatetest"
)

// Salt runs Jinja2 with these settings. Ansible's are compared with Ansible itself.
func TestTextEqualsJinja2s(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	samples := make([]string, 500)
	for i := range samples {
		samples[i] = plain.generate(random, "body", 4) + plain.generate(random, "body", 4)
	}
	want := templatetest.By(t, []string{templatetest.Oracle(t, "python3"), "-c", `
import json, sys, jinja2
environment = jinja2.Environment(keep_trailing_newline=True, extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"])
json.dump([environment.from_string(text).render(json.loads(sys.argv[1])) for text in json.load(sys.stdin)], sys.stdout)
`, values}, samples)
	for i, sample := range samples {
		if got := render(t, sample, jinja.Options{}); got != want[i] {
			t.Errorf("%q\n got %q\nwant %q", sample, got, want[i])
		}
	}
}

func TestTemplatesAreRefusedAsByJinja2(t *testing.T) {
	texts := templatetest.Mutations(`{% extends "a" %}{% from 'b' import c as d, e with context %}{% import 'f' as g %}
{% macro flag(name, value=-1.5e3) %}--{{ name | replace('_', "-") }}={{ value ~ '' }}{% endmacro %}
{% set a, b = 1, (2,) %}{% set ns.c = {'a': [1, 2][0:1], "b": none} %}{% set d | trim %}x{% endset %}
{% if a is not defined or b not in c and not d is version('1', '<') %}{# note #}
{%- elif a.b['c'].0 >= 2 ** 3 // 4 -%}{% else %}{% raw %}{{ {% endraw %}{% endif %}
{% for k, v in a.items() if v is divisibleby 3 recursive %}{{ loop(v) if v else f(*a, b=1, **c) }}{% break %}{% else %}{% endfor %}
{% block b scoped %}{% with a = 1, b = 2 %}{% do a.append(1) %}{% endwith %}{% endblock b %}
{% call(a) flag(1) %}{% filter upper | trim %}{% include ['a'] ignore missing %}{% endfilter %}{% endcall %}{% print a, b %}
`)
	random := rand.New(rand.NewPCG(7, 7))
	for range 20 {
		texts = append(texts, templatetest.Mutations(plain.generate(random, "body", 3))...)
	}
	verdicts := templatetest.By(t, []string{templatetest.Oracle(t, "python3"), "-c", `
import json, sys, jinja2
environment = jinja2.Environment(extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"])
def verdict(text):
    try:
        environment.parse(text)
    except jinja2.TemplateSyntaxError as error:
        return repr(error)
    return ""
json.dump([verdict(text) for text in json.load(sys.stdin)], sys.stdout)
`}, texts)
	templatetest.CompareRefusals(t, texts, verdicts, 0.9, func(text source.Text) *source.Error {
		_, fault := jinja.Parse(text, jinja.Options{})
		return fault
	})
}
