package salt_test

import (
	"testing"

	"github.com/kubevet/kubevet/engine/internal/render/salt"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/testkit/templatetest"
)

func TestBrokenFiles(t *testing.T) {
	const (
		top      = "-- pillar/top.sls --\nbase:\n  '*':\n    - node\n"
		state    = "-- salt/node/init.sls --\n/etc/default/kubelet:\n  file.managed:\n    - source: salt://node/kubelet\n    - template: jinja\n"
		imports  = "-- salt/node/kubelet --\n{% import_yaml 'node/defaults.yaml' as d %}A={{ d.a }}\n"
		notYAML  = "a: 1\nb: c: d\n"
		conflict = "<<<<<<< HEAD\n=======\n>>>>>>> topic\n"
	)
	for name, c := range map[string]struct{ files, want string }{
		"pillar":                {top + "-- pillar/node.sls --\n" + notYAML, "refused pillar/node.sls:2"},
		"pillar without a top":  {"-- pillar/node.sls --\n{% if a %}\n", "refused pillar/node.sls:1"},
		"included pillar":       {top + "-- pillar/node/init.sls --\ninclude:\n  - .more\n-- pillar/node/more.sls --\n" + conflict, "refused pillar/node/more.sls:1"},
		"pillar that is a list": {"-- pillar/node.sls --\n- a\n", "refused pillar/node.sls:1"},
		"huge pillar":           {"-- pillar/node.sls --\n" + templatetest.Huge, "limit pillar/node.sls:1"},
		"unlisted pillar":       {top + "-- pillar/example.sls --\n" + notYAML, "unevaluated pillar/example.sls:2"},
		"pillar in Python":      {"-- pillar/node.sls --\n#!py\ndef run(): return {{1}: 2}\n", ""},
		"pillar without Jinja":  {"-- pillar/node.sls --\n#!yaml|gpg\na: '{{ .b'\n", ""},
		"top file":              {"-- salt/top.sls --\nbase:\n  *:\n    - node\n", "refused salt/top.sls:2"},
		"state":                 {state + "   - mode: 644\n", "refused salt/node/init.sls:5"},
		"state's Jinja":         {state + "{% for a in b %}\n", "refused salt/node/init.sls:5"},
		"state in a branch":     {state + "{% if pillar.get('a') %}\nb: c: d\n{% endif %}\n", "unevaluated salt/node/init.sls:6"},
		"state on a guess":      {state + "{% if grains.a %}{% else %}\nb: c: d\n{% endif %}\n", "unevaluated salt/node/init.sls:6"},
		"state beside a branch": {state + "{% if grains.a %}\nb: {}\n{% endif %}\nb: c: d\n", "refused salt/node/init.sls:8"},
		"state with a gap":      {state + "{{ salt.my.state() }}\n  c.d:\n  - e\n\n f: g\n", "unevaluated salt/node/init.sls:9"},
		"state with a hole":     {state + "a: {{ grains.b }}: c\n", "unevaluated salt/node/init.sls:5"},
		"included state":        {state + "include:\n  - unrelated\n-- salt/unrelated.sls --\n" + notYAML, "refused salt/unrelated.sls:2"},
		"another state":         {"-- salt/unrelated.sls --\n" + notYAML, ""},
		"imported data":         {imports + "-- salt/node/defaults.yaml --\n" + notYAML, "refused salt/node/defaults.yaml:2"},
		"imported Jinja":        {"-- salt/node/kubelet --\n{% from 'map.jinja' import a %}A=1\n-- salt/map.jinja --\n{% set a = {'b': 1 %}\n", "refused salt/map.jinja:1"},
		"template":              {"-- salt/node/kubelet --\nA=1\n{% if a %}\n", "refused salt/node/kubelet:2"},
		"template for Mako":     {state + "    - template: mako\n", "unevaluated salt/node/kubelet:1"},
	} {
		t.Run(name, func(t *testing.T) {
			projects := salt.Find(templatetest.Archive(managed+"A={{ pillar.a }}\n"+c.files), template.Vars{})
			templatetest.ExpectUnchecked(t, templatetest.Render(t, projects, 34), c.want)
		})
	}
}
