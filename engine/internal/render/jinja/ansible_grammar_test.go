package jinja_test

// included are the files that generated templates include.
var included = map[string]string{
	"none.j2": "{{ s }}", "one.j2": "a: {{ n }}\n", "two.j2": "b\n\n", "crlf.j2": "c\r\nd\r\n",
	"block.j2": "{% if yes %}\ne\n{% endif %}\n", "nested.j2": "{% include 'one.j2' %}\n\n", "macros.j2": "{% macro twice(a) %}\n{{ a }}{{ a }}\n{% endmacro %}\n",
}

// ofAnsible adds Ansible's own filters and tests. Sets have no order there, so they are sorted.
var ofAnsible = plain.with(grammar{
	"int": {
		"('1.5 KB' | human_to_bytes)", "('2M' | human_to_bytes)", "('ff' | int(base=16))", "('https://a:6443/x' | urlsplit('port'))", "(users | sum(attribute='id'))",
		"(<int> | round)", "((<int> / 4) | round | int)", "((<int> / 3) | round(0, 'ceil') | int)", "((<int> % 9) | pow(2) | int)", "<string>.count('o')",
		"(<bool> | ternary(<int>, <int>))", "(<bool> | int)",
	},
	"string": {
		"release", "('https://Api.example:6443/x?y=1' | urlsplit('hostname'))", "(nothing | ternary('a', 'b', 'c'))", "(nothing | quote)", "'ünï'",
		"(<subject> | regex_replace(<pattern>, <replacement>))", "(<subject> | regex_replace(<pattern>, <replacement>))",
		"(<subject> | regex_replace(<pattern>, <replacement>, <flag>))", "(<subject> | regex_replace(<pattern>, <replacement>, count=2))",
		"(<subject> | regex_replace(<pattern>, <replacement>, true, true, 1))", "(<subject> | regex_search(<pattern>, <flag>) or '')",
		"(<string> | regex_escape)", "(<path> | regex_escape('posix_basic'))", "(<string> | quote)", "(<scalar> | string | quote)", "(<string> | b64encode)",
		"(<string> | b64encode | b64decode)", "(<string> | hash('sha256'))", "(<string> | checksum)", "(<string> | md5)", "(<string> | title)", "<string>.title()",
		"(<path> | basename)", "(<path> | dirname)", "(<path> | normpath)", "(<path> | splitext | last)", "([<path>, <path>] | path_join)",
		"(<string> | comment)", "(<string> | comment('cblock'))", "(<string> | comment(decoration='; '))", "(<string> | comment(prefix='', postfix='##'))",
		"(<data> | to_json)", "(<data> | to_nice_json)", "(<data> | to_nice_json(2))", "(<data> | to_json(sort_keys=true))", "('' ~ (<data> | tojson))",
		"(<data> | to_yaml)", "(<data> | to_nice_yaml)", "(<data> | to_nice_yaml(indent=2))", "(<data> | to_nice_yaml(2, sort_keys=false, width=20))",
		"(<data> | to_yaml(width=30, explicit_start=true))", "(<data> | to_yaml(default_flow_style=true))", "(<data> | to_nice_yaml | indent(4))",
		"(<int> | type_debug)", "<string>.removeprefix('No')", "<string>.removesuffix('b')", "(0 | extract(users, 'name'))",
	},
	"bool": {
		"(<truth> | bool)", "(<truth> is truthy)", "(<truth> is truthy(convert_bool=true))", "(<truth> is falsy(true))",
		"(<subject> is match(<pattern>))", "(<subject> is search(<pattern>, <flag>))", "(<subject> is regex(<pattern>, match_type='fullmatch'))",
		"([<bool>, <any>] is any)", "([<bool>, <any>] is all)", "(<words> is subset(<words>))", "(<numbers> is superset(<numbers>))",
		"(<words> is contains(<string>))", "(<path> is abs)", "(<string> is lower)", "(<string> is upper)", "<string>.isdigit()",
	},
	// Ansible puts off a failure until the value is used, so these are always printed.
	"comparison": {
		"<version> is version(<version>, <operator>)", "<version> is version(<version>, <operator>)", "<version> is version(<version>, <operator>, strict=true)",
		"<version> is version(<version>, <operator>, version_type='semver')", "release is version('1.34', <operator>, version_type='pep440')",
	},
	"words": {
		"(teams | map(attribute='zone') | unique(case_sensitive=true))", "(teams | groupby('zone') | map(attribute='grouper') | list)",
		"(teams | subelements('keys') | map('last') | list)", "(['Beta', 'Alpha'] | map('extract', gates) | map('string') | list)",
		"(<words> | union(<words>) | sort(case_sensitive=true))", "(<words> | intersect(<words>) | sort(case_sensitive=true))",
		"(<words> | difference(<words>) | sort(case_sensitive=true))", "(<words> | symmetric_difference(<words>) | sort(case_sensitive=true))",
		"(<words> | select('match', <pattern>) | list)", "(<words> | map('regex_replace', <pattern>, <replacement>) | list)",
		"(<subject> | regex_findall(<pattern>))", "(<subject> | regex_findall('[a-z]+$', <flag>))", "(<subject> | regex_search('(?P<G>.)(.*)', '\\\\2', '\\\\g<G>') or [])",
		"([<words>, [<words>, none, 'None']] | flatten)", "(<words> | zip(<numbers>) | map('join', '=') | list)",
		"(<words> | product(['x', 'y']) | map('join') | list)", "(<string> | split(','))", "<path>.rsplit('/', 1)",
	},
	"any": {"<data>", "<map>", "(<data> | to_json | from_json)", "(<data> | to_nice_yaml | from_yaml)", "((<int> / 7) | round(2))"},
	"map": {
		"base", "site", "gates", "{}", "(teams | rekey_on_member('name'))", "(users | items2dict(key_name='name', value_name='id'))",
		"(<map> | combine(<map>, list_merge=<mode>))", "(<map> | combine(<map>, recursive=true, list_merge=<mode>))",
		"(base | combine(site, <map>, recursive=true, list_merge=<mode>))", "([site, <map>, base] | combine(list_merge=<mode>))", "(<map> | combine(<map>))",
		"(<map> | dict2items | items2dict)", "{'list': <numbers>, 'map': {'list': <words>}}", "dict(<words> | zip(<numbers>))",
	},
	"mode": {"'replace'", "'keep'", "'append'", "'prepend'", "'append_rp'", "'prepend_rp'"},
	"data": {
		"users", "teams", "[]", "(gates | dictsort(by='value') | map('list') | list)", "([1, [2, [none]]] | flatten(1, false))", "('a: 1\\n---\\n[b]' | from_yaml_all | list)",
		"<map>", "<scalar>", "[<scalar>, <scalar>, <scalar>]", "{'b': <scalar>, 'a': <data>}", "[<data>, [<scalar>]]", "{<key>: <data>}",
		"(<numbers> | batch(2) | list)", "(<numbers> | zip_longest(<words>, fillvalue=0) | map('list') | list)",
	},
	"scalar": {
		"n", "1.5", "0.00001", "yes", "nothing", "empty", "text", "'yes'", "'y'", "'10'", "'1e3'", "'1.30'", "'0o17'", "'1:20'", "'2024-01-02'", "'null'", "'a: b'", "'a:b'",
		"'- a'", "'--v=2'", "'a #b'", "'a#b'", "'*'", "'100Mi'", "'5%'", `"it's"`, `'"q"'`, "'a,b'", "'a\\nb\\n'", "'a\\n\\nb'", "'a\\tb'", "'é<'", "' a'", "'?'", "'::1'", "'10.0.0.0/8'",
		"('some words ' * 9 ~ 'end')", "('a: word ' * 12)",
	},
	"key":     {"'a b'", "'10'", "'on'", "'a: b'", "'memory.available'", "'é'"},
	"truth":   {"yes", "no", "n", "zero", "1", "empty", "nothing", "'no'", "'Off'", "' f '", "'TRUE'", "'y'", "'0'", "'maybe'", "none_of"},
	"subject": {"s", "empty", "release", "'30'", "'aab'", "'a b\\n'", "'one\\nTwo'", "'é-x'", "'[a]'"},
	"pattern": {
		"'(.*)'", "'^(.*)$'", "'(a*)'", "'^(v?)'", "'()$'", "'(\\\\d+)'", "'(x)?b'", "'\\\\b(t)'", "'([^,]*)'", "'(?i)(n)o'", "'(.)\\\\Z'", "'(a{,1})'", "'([][])'", "'(\\\\s+|-)'",
	},
	"replacement": {"''", "'-'", "'\\\\1s'", "'<\\\\g<1>0>'", "'\\\\g<0>\\\\n'", "'\\\\.\\\\\\\\'", "'\\1'", "'$1'"},
	"flag":        {"ignorecase=true", "multiline=true", "multiline=false"},
	"path":        {"'/etc/a.conf'", "'a/b/'", "'/'", "'.rc'", "'a//../b.tar.gz'", "'/x'"},
	"version":     {"release", "'1.30'", "'1.30.0'", "'1.30.0'", "'1.9.11'", "'1.34.1'", "'1.34.1'", "1.30", "'1.34.1-00'", "'1.34.1-rc.1'", "'1.34.1+k3s1'", "'1.34b2'", "'v1.30'"},
	"operator":    {"'>='", "'<'", "'=='", "'gt'", "'le'", "'ne'"},
	"file":        {"'none.j2'", "'one.j2'", "'two.j2'", "'crlf.j2'", "'block.j2'", "'nested.j2'"},
	"body": {
		"{% from 'macros.j2' import twice %}{{ twice(n) }}", "{% for zone, members in teams | groupby('zone') %}{{ zone }}{{ members | length }}{% endfor %}",
		"<open>include <file><close>", "\"{% include <file> %}\"", "{{ <string> }}", "{{ <string> }}\n", "{{ <string> }}", "{{ <words> }}", "{{ <bool> }}", "{{ <map> }}",
	},
	"header":   {"", "", "#jinja2: lstrip_blocks: True\n", "#jinja2: trim_blocks: False\n", "#jinja2: trim_blocks: False, lstrip_blocks: True\n"},
	"template": {"<header>.<body><body>", "<header>.<body><body>", "<header>.{{ <string> }}<body>", "<header>.{{ <comparison> }}"},
	// A value is a string of a vars file, where a backslash is no escape.
	"value": {
		"{{ n }}", "{{ nothing }}", "{{ words }}\n", "{{ s }}\n\n", " {{ words }}", "{{ n }}{{ n }}", "{{ users[0].id }}", "{{ n / 2 }}", "{{ none }}", "{{ yes }}", "{{ 'True' }}",
		"{% if no %}a{% endif %}", "{% if yes %}False{% endif %}", "{% if yes %}true{% endif %}", "{% if yes %}{{ words }}{% endif %}", "{% if yes %}{{ n }}{% endif %}\n",
		"{% set l = [] %}{% for w in words %}{{ l.append(w) }}{% endfor %}{{ l }}", "{% set l = [1] %}\n{{ l }}\n", "{% set l = [1] %} {{ l }}",
		"[{% for w in words %}'{{ w }}'{{ ',' if not loop.last else '' }}{% endfor %}]", "[{{ numbers | join(', ') }}, -1]\n", "[{{ words | join(', ') }}]", "[{{ s }}]:80",
		"{ {% for w in words %}\"{{ w }}\": true, {% endfor %}'z': null }", "{{ gates | to_json }}", "{{ gates | to_json | trim }}", "{{ words | string }}", "0{{ n }}", "1.{{ n }}",
		`{{ release | regex_replace('^v(\d+)\.(.*)', '\2\t\1') }}`, `{{ words | join('\n') }}`, `{% set end = '\n' %}{{ words | join(end) }}`,
		"{% macro m() %}{{ numbers }}{% endmacro %}{{ m() }}", "{% set b %}{{ n }}{% endset %}{{ [b] }}", "{% set b %}{% endset %}{{ [b] }}",
	},
})
