package jinja_test

import (
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/jinja"
	"github.com/kubevet/kubevet/engine/internal/testkit/templatetest"
)

var asAnsible = jinja.Options{TrimBlocks: true, Engine: jinja.AnyAnsible}

func TestCombineMergesLists(t *testing.T) {
	for mode, want := range map[string]string{
		"replace": "[2, 3] ['b', 'c']", "keep": "[1, 2, 2] ['a', 'b']", "append": "[1, 2, 2, 2, 3] ['a', 'b', 'b', 'c']",
		"prepend": "[2, 3, 1, 2, 2] ['b', 'c', 'a', 'b']", "append_rp": "[1, 2, 3] ['a', 'b', 'c']", "prepend_rp": "[2, 3, 1] ['b', 'c', 'a']",
	} {
		expectTexts(t, asAnsible, map[string]string{"{% set m = base | combine(site, recursive=true, list_merge='" + mode + "') %}{{ m.list }} {{ m.map.list }}": want})
	}
	expectTexts(t, asAnsible, map[string]string{
		"{{ (base | combine(site, list_merge='append')).map.list }}":           "['b', 'c']",
		"{{ (site | combine(site, list_merge='append')).list }}":               "[2, 3]",
		"{{ (site | combine({'list': u}, list_merge='append')).list | join }}": "23${an_item_of_u}",
	})
}

func TestRegularExpressionsArePythons(t *testing.T) {
	expectTexts(t, asAnsible, map[string]string{
		`{{ '30' | regex_replace('(.*)', '\\1s') }} {{ '30' | regex_replace('^(.*)$', '\\1s') }}`:    "30ss 30s",
		`{{ 'aAa' | regex_replace('a', '-', true, count=2) }} {{ 'a\n' | regex_replace('$', '!') }}`: "--a a!\n!",
		`{{ 'v1' | regex_replace('v(?P<n>.)', '\\g<n>0\\.') }}`:                                      `10\.`,
		`{{ release | regex_search('(\\d+)\\.(\\d+)', '\\2') }} {{ s | regex_findall('[A-Z]+') }}`:   "['34'] ['N', 'RBAC']",
		`{{ 'ab' | regex_replace('.*?', '-') }}`:                                                     "${regex_replace_ab_.}",
	})
}

func TestYAMLIsWrittenAsByAnsible(t *testing.T) {
	expectTexts(t, asAnsible, map[string]string{
		"{{ {'b': ['x', '10', 'a:b'], 'a': {'c': 'y'}} | to_yaml }}": "a: {c: y}\nb: [x, '10', 'a:b']\n",
		"{{ {'a': users[:1], 'b': 'x' ~ u} | to_nice_yaml }}":        "a:\n-   id: 2\n    name: x\nb: \"x${u}\"\n",
	})
}

func TestAddressesOfASubnet(t *testing.T) {
	expectTexts(t, asAnsible, map[string]string{
		"{{ '10.233.0.0/18' | ansible.utils.ipaddr('net') | ipaddr(3) | ipaddr('address') }}": "10.233.0.3",
		"{{ '10.96.0.9/12' | nthhost(266) }} {{ '10.96.0.9/12' | ipaddr('network') }}":        "10.96.1.10 10.96.0.0",
		"{{ 'fd85::1000/116' | ipaddr(1) }} {{ 'fd85::1000/116' | ipaddr('prefix') }}":        "fd85::1001/116 116",
		"{{ 'fd85::1' | ipwrap }} {{ '10.0.0.1' | ipwrap }} {{ 'a.example' | ipwrap }}":       "[fd85::1] 10.0.0.1 a.example",
		"{{ '10.0.0.0/30' | nthhost(4) }}":                                                    "${nthhost_10.0.0.0_30_4}",
	})
}

func TestTruthyConvertsWordsOnlyIfAsked(t *testing.T) {
	expectTexts(t, asAnsible, map[string]string{"{{ 'no' is truthy }} {{ 'no' is truthy(convert_bool=true) }} {{ 'Off' is falsy(true) }}": "True False True"})
}

func TestAnIncludeLosesItsLastLineEndOnlyInAnsible(t *testing.T) {
	files := map[string]string{"a.j2": "'{% include 'b.j2' %}'\n{% include 'b.j2' %}\n", "b.j2": "b\n"}
	for engine, want := range map[jinja.Engine]string{jinja.AnyAnsible: "'b'\nb\n", jinja.Jinja2: "'b\n'\nb\n"} {
		library := newLibrary(files, engine)
		rendering := evaluate(func(r *eval.Run, s *eval.Scope) source.Text { return library.File(r, "a.j2").Render(r, s) })
		if got := rendering.Baseline[0].Text.String(); got != want {
			t.Errorf("engine %d gives %q, want %q", engine, got, want)
		}
	}
}

func TestAVersionTestThatAnsibleFailsOn(t *testing.T) {
	for content, want := range map[string]string{
		"{{ release is version('1.30', '>=') }}":                                            "refused t.j2:1",
		"{{ release[1:] is version('1.30', '>=', version_type='semver') }}":                 "refused t.j2:1",
		"{% if n %}{{ release is version(1.3, '>=') }}{% endif %}":                          "refused t.j2:1",
		"{{ release is version('v1.30', '>=') }}{{ release[1:] is version('1.30', '>=') }}": "",
		"{{ release | version_compare('1.30', '>=') }}":                                     "",
		"{{ no and release is version('1.30', '>=') }}":                                     "",
		"{{ u and release is version('1.30', '>=') }}":                                      "unevaluated t.j2:1",
		"{% if u %}{% else %}{{ release is version('1.30', '>=') }}{% endif %}":             "unevaluated t.j2:1",
		"{% set r = '1.34' if u else release %}{{ r is version('1.30', '>=') }}":            "unevaluated t.j2:1",
		"{{ kube_version is version('1.30', '>=') }}{{ kube_version is version('v1.3') }}":  "",
	} {
		t.Run(content, func(t *testing.T) { templatetest.ExpectUnchecked(t, explore(parse(t, content, asAnsible)), want) })
	}
}

func TestTheTargetInKubevetsSpellingFailsNoVersionTest(t *testing.T) {
	for stated, want := range map[string]string{"v1.34.1": "refused t.j2:1", "v1.33.1": ""} {
		parsed := parse(t, "{{ kube_version is version('1.34', '>=') }}", asAnsible)
		rendering := evaluate(func(r *eval.Run, s *eval.Scope) source.Text {
			s.Set("kube_version", r.Version(source.NewFile("vars.yml", []byte(stated)).Text()))
			return parsed.Render(r, s)
		})
		if templatetest.ExpectUnchecked(t, rendering, want); rendering.Baseline[0].Text.String() != "True" {
			t.Errorf("%s gives %s", stated, rendering.Baseline[0].Text)
		}
	}
}

func TestTheTypeOfAValueDependsOnTheRelease(t *testing.T) {
	const list, text = `["b"]`, `"['b']"`
	for _, c := range []struct {
		value  string
		engine jinja.Engine
		want   []string
	}{
		{"['{{ words[0] }}']", jinja.ClassicAnsible, []string{list}},
		{"['{{ words[0] }}']", jinja.ModernAnsible, []string{text}},
		{"['{{ words[0] }}']", jinja.AnyAnsible, []string{list, "when ansible-core is 2.19 or newer: " + text}},
		{"{% set l = ['b'] %}{{ l }}", jinja.AnyAnsible, []string{list}},
		{"{{ ['b'] | string }}", jinja.AnyAnsible, []string{text}},
		{"[{{ s }}]:80", jinja.AnyAnsible, []string{`"[Node,RBAC]:80"`}},
		{"{{ n }}", jinja.ClassicAnsible, []string{"7"}},
		{"{{ n + 1 }}", jinja.ClassicAnsible, []string{`"8"`}},
		{"{{ n + 1 }}", jinja.AnyAnsible, []string{"8", `when ansible-core is older than 2.19: "8"`}},
		{"1{{ n }}", jinja.NativeAnsible, []string{"17"}},
		{`{{ '\t' }}`, jinja.AnyAnsible, []string{`"\\t"`}},
	} {
		got := templatetest.Describe(nativeJSON(newLibrary(nil, c.engine), c.value))
		for i := range got {
			got[i] = strings.Replace(strings.TrimPrefix(got[i], ": "), ": : ", ": ", 1)
		}
		if strings.Join(got, "\n") != strings.Join(c.want, "\n") {
			t.Errorf("%s with engine %d gives %q, want %q", c.value, c.engine, got, c.want)
		}
	}
}

func TestWhichAnsibleRunsAProject(t *testing.T) {
	const native = "-- site/ansible.cfg --\n[defaults]\njinja2_native = True\n"
	requirements := func(line string) string { return "-- requirements.txt --\r\n" + line + "\r\n" }
	role := func(version string) string {
		return "-- site/roles/a/meta/main.yml --\ngalaxy_info:\n  min_ansible_version: " + version + "\n"
	}
	for archive, want := range map[string]jinja.Engine{
		"":                                       jinja.AnyAnsible,
		native:                                   jinja.AnyNativeAnsible,
		role("2.9"):                              jinja.AnyAnsible,
		role(`"2.19"`):                           jinja.ModernAnsible,
		role("2.20") + native:                    jinja.ModernAnsible,
		role("2.20") + requirements("ansible<9"): jinja.AnyAnsible,
		"-- other/meta/main.yml --\n  min_ansible_version: 2.19\n":                   jinja.AnyAnsible,
		"-- site/meta/runtime.yml --\nrequires_ansible: '>=2.16.4,<2.19.0'\n":        jinja.ClassicAnsible,
		"-- site/pyproject.toml --\ndependencies = [\"ansible-core>=2.19.1\"]\n":     jinja.ModernAnsible,
		"-- Pipfile --\nansible = \"==9.1\"\n":                                       jinja.ClassicAnsible,
		"-- .tool-versions --\nansible 12.1.0\n":                                     jinja.ModernAnsible,
		requirements("ansible==10.7.0  # not ansible>=12"):                           jinja.ClassicAnsible,
		requirements("ansible-core==2.18.*") + native:                                jinja.NativeAnsible,
		requirements("ansible-core~=2.17"):                                           jinja.AnyAnsible,
		requirements("ansible-core~=2.17.0"):                                         jinja.ClassicAnsible,
		requirements("ansible>=11,<13"):                                              jinja.AnyAnsible,
		requirements("ansible-lint==25.1.0\npytest-ansible==24.1\n# ansible==9.0.0"): jinja.AnyAnsible,
	} {
		if got := jinja.AnsibleOf(templatetest.Archive(archive), "site"); got != want {
			t.Errorf("%q gives %d, want %d", archive, got, want)
		}
	}
}
