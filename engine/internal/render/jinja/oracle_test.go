package jinja_test

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"os"
	"os/exec"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/jinja"
	"github.com/kubevet/kubevet/engine/internal/testkit/templatetest"
)

const renderInPython = `
import json, sys, jinja2
values = json.loads(sys.argv[1])
json.dump([
    jinja2.Environment(
        trim_blocks=case["Trim"], lstrip_blocks=case["Strip"], keep_trailing_newline=True,
        extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"],
    ).from_string(case["Source"]).render(values)
    for case in json.load(sys.stdin)
], sys.stdout)
`

func TestTextEqualsJinja2s(t *testing.T) {
	type sample struct {
		Source      string
		Trim, Strip bool
	}
	python := exec.CommandContext(t.Context(), templatetest.Oracle(t, "python3"), "-c", renderInPython, values)
	random := rand.New(rand.NewPCG(5, 5))
	samples := make([]sample, 1000)
	for i := range samples {
		samples[i] = sample{Source: generate(random, "body", 4) + generate(random, "body", 4), Trim: i%2 == 0, Strip: i%3 == 0}
	}
	input, err := json.Marshal(samples)
	if err != nil {
		t.Fatal(err)
	}
	python.Stdin, python.Stderr = bytes.NewReader(input), os.Stderr
	output, err := python.Output()
	if err != nil {
		t.Fatal(err)
	}
	var want []string
	if err := json.Unmarshal(output, &want); err != nil {
		t.Fatal(err)
	}
	for i, s := range samples {
		if got := render(t, s.Source, jinja.Options{TrimBlocks: s.Trim, StripBlocks: s.Strip}); got != want[i] {
			t.Errorf("%+v\n got %q\nwant %q", s, got, want[i])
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
		texts = append(texts, templatetest.Mutations(generate(random, "body", 3))...)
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
