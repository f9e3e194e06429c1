package jinja_test

import (
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// values are the variables of generated templates, as both JSON and YAML.
const values = `{"n": 7, "zero": 0, "s": "Node,RBAC", "empty": "", "text": " two\nlines ", "yes": true, "no": false, "nothing": null,
"words": ["b", "A", "c", "b"], "numbers": [3, 1, 2], "none_of": [], "gates": {"Beta": true, "Alpha": false},
"users": [{"name": "x", "id": 2}, {"name": "w", "id": 1}],
"teams": [{"name": "ops", "zone": "A", "keys": ["k", "l"]}, {"name": "dev", "zone": "b", "keys": []}, {"name": "qa", "zone": "a", "keys": ["m"]}],
"base": {"list": [1, 2, 2], "map": {"list": ["a", "b"], "x": 1}, "only": "base"}, "site": {"map": {"list": ["b", "c"], "z": 2}, "list": [2, 3]},
"release": "v1.34.1"}`

// A grammar gives the forms of each sort of phrase. In a form, <SORT> stands for
// a phrase of that sort. The forms without a phrase end the recursion.
type grammar map[string][]string

// plain is what Jinja2 has by itself.
var plain = grammar{
	"int": {
		"n", "zero", "3", "12", "users[0].id", "numbers[-1]",
		"(<int> + <int>)", "(<int> - <int>)", "(<int> * <int>)", "(<int> // 3)", "(<int> % 5)", "(-<int>)", "(<int> | abs)", "(<words> | length)",
		"(<string> | length)", "(<numbers> | sum)", "((<numbers> + [4]) | max)", "((<numbers> + [4]) | min)", "(<int> | string | int)",
		"(<int> if <bool> else <int>)", "(missing | default(<int>))", "<string>.find('o')", "(<string> | int(<int>))",
	},
	"string": {
		"s", "empty", "text", "'a-b'", `"it's"`, `'x\ty'`, "users[1]['name']", "words.0",
		"(<string> ~ <int>)", "(<string> + <string>)", "(<string> | upper)", "(<string> | lower)", "(<string> | trim)", "(<string> | capitalize)",
		"(<string> | replace('o', <string>))", "(<words> | join(<string>))", "(<numbers> | join)", "<string>[1:]", "<string>[:-1]", "<string>[::-1]",
		"(<string> | indent(2))", "(<string> | indent(width=3, first=true))", "('%s=%d' % (<string>, <int>))", "('%s:%s' | format(<string>, <int>))",
		"'{}/{}'.format(<string>, <int>)", "<string>.strip()", "<string>.rstrip('C')", "','.join(<words>)", "(<string> * 2)", "(<bool> | string)",
		"(<string> | default('d', true))", "(<string> or <string>)", "(<string> and <string>)", "(<string> if <bool> else <string>)",
		"gates.get('Gamma', <string>)", "((<words> + ['z']) | first)", "((['z'] + <words>) | last)", "(<words> | string)", "(<string> | reverse)",
	},
	"bool": {
		"yes", "no", "true", "False", "gates.Beta", "(missing is defined)", "(nothing is none)", "(gates.Gamma is not defined)",
		"(not <bool>)", "(<bool> and <bool>)", "(<bool> or <bool>)", "(<int> < <int>)", "(<int> >= <int>)", "(0 < <int> <= 7)", "(<string> == <string>)",
		"(<string> != <string>)", "(<string> in <words>)", "(<int> not in <numbers>)", "(<string> in <string>)", "(<string> in gates)", "(<int> is even)",
		"(<int> is divisibleby 3)", "(<any> is string)", "(<any> is number)", "(<any> is mapping)", "<string>.startswith('N')", "<string>.endswith('b')",
		"(not <words>)", "(<words> == <words>)",
	},
	"words": {
		"words", "none_of", "(gates.keys() | list)", "(gates | sort)", "(users | map(attribute='name') | list)",
		"[<string>, <string>]", "(<words> + <words>)", "(<words> | sort)", "(<words> | sort(reverse=true))", "(<words> | unique | list)",
		"(<words> | reverse | list)", "(<words> | map('upper') | list)", "(<words> | select | list)", "(<words> | reject('eq', <string>) | list)",
		"<string>.split(',')", "<string>.split()", "<words>[1:3]", "(<numbers> | map('string') | list)", "<string>.splitlines()",
		"(users | selectattr('id', 'gt', <int>) | map(attribute='name') | list)",
	},
	"numbers": {
		"numbers", "(range(3) | list)", "(users | sort(attribute='id') | map(attribute='id') | list)",
		"[<int>, <int>]", "(<numbers> | sort)", "(<numbers> | select('odd') | list)", "(<numbers> + <numbers>)", "(range(1, <int> % 5) | list)",
	},
	"any": {
		"nothing", "gates", "1.5", "(1, 'a')", "(gates | dictsort)", "(n / 2)",
		"<int>", "<string>", "<bool>", "<words>", "<numbers>", "{'k': <any>}", "(<words> | length > 1)",
	},
	"open":  {"{% ", "{% ", "{%- ", "{%+ ", "  {% "},
	"close": {" %}", " %}\n", " %}\n", " -%}\n", " +%}\n"},
	"body": {
		"key: value\n", "  - item ", "\n\n", "{# note #}\n", " {#- note -#} ", "{% raw %}{{ raw }}{% endraw %}\n", "{ } % #",
		"<body><body>", "<body><body><body>", "{{ <any> }}", "{{ <any> }}\n", " {{- <string> -}} \n", "{{ <string> if <bool> }}",
		"<open>if <any><close><body><open>endif<close>",
		"<open>if <bool><close><body><open>elif <bool><close><body><open>else<close><body><open>endif<close>",
		"<open>for w in <words><close>{{ loop.index }}{{ w }}{{ ',' if not loop.last }}<body><open>else<close>none<open>endfor<close>",
		"<open>for k, v in gates.items() if <bool><close>{{ k }}={{ v | lower }} {{ loop.revindex0 }}<body><open>endfor<close>",
		"<open>for i in <numbers><close>{% if i is even %}{% continue %}{% elif i > 9 %}{% break %}{% endif %}{{ i }}<open>endfor<close>",
		"<open>set s = <string><close><body>{{ s }}",
		"<open>for i in <numbers><close>{% set n = i %}<open>endfor<close>{{ n }}",
		"<open>set block<close><body><open>endset<close>{{ block | trim }}",
		"{% set sum = namespace(total=0) %}{% for i in <numbers> %}{% set sum.total = sum.total + i %}{% endfor %}{{ sum.total }}",
		"{% set flags = [] %}{% for w in <words> %}{% do flags.append('--' ~ w) %}{% endfor %}{{ flags | join(' ') }}",
		"{% set map = {'a': 1} %}{% set _ = map.update({'b': <int>}) %}{{ map }}",
		"<open>macro flag(name, value='on')<close>--{{ name }}={{ value }}<open>endmacro<close>{{ flag(<string>) }} {{ flag('v', value=<int>) }}",
		"{% macro box() %}[{{ caller() }}]{% endmacro %}{% call box() %}{{ <any> }}{% endcall %}",
		"<open>filter upper<close><body><open>endfilter<close>",
		"<open>with n = <int><close>{{ n }}<open>endwith<close>{{ n }}",
	},
}

// with returns a grammar that has the forms of both. Those of the second come up twice as often.
func (g grammar) with(more grammar) grammar {
	all := maps.Clone(g)
	for sort, forms := range more {
		all[sort] = slices.Concat(all[sort], forms, forms)
	}
	return all
}

var phrase = regexp.MustCompile(`<[a-z]+>`)

// generate returns a phrase of a sort, nested no deeper than depth if the sort allows it.
func (g grammar) generate(random *rand.Rand, sort string, depth int) string {
	forms := g[sort]
	if ends := slices.DeleteFunc(slices.Clone(forms), phrase.MatchString); depth <= 0 && len(ends) > 0 {
		forms = ends
	}
	return phrase.ReplaceAllStringFunc(forms[random.IntN(len(forms))], func(inner string) string {
		if g[strings.Trim(inner, "<>")] == nil {
			return inner
		}
		return g.generate(random, strings.Trim(inner, "<>"), depth-1)
	})
}
