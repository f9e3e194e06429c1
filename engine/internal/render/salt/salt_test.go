package salt_test

import (
	"testing"

	"github.com/kubevet/kubevet/engine/internal/render/salt"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/testkit/templatetest"
)

// managed is a state that installs salt/node/kubelet.
const managed = `
-- salt/node/init.sls --
/etc/default/kubelet:
  file.managed:
    - source: salt://{{ slspath }}/kubelet
    - template: jinja
    - context: {given: {{ 1 + 1 }}}
-- salt/node/kubelet --
`

func expect(t *testing.T, archive string, want ...string) {
	t.Helper()
	templatetest.Expect(t, templatetest.Render(t, salt.Find(templatetest.Archive(archive), template.Vars{}), 34), want...)
}

func TestValues(t *testing.T) {
	const base = "/etc/default/kubelet: A="
	for name, c := range map[string]struct {
		files string
		want  []string
	}{
		"context": {"A={{ given }}\n", []string{base + "2"}},
		"grains":  {"A={{ grains.id }}\n", []string{base + "${grains.id}"}},
		"pillar":  {"A={{ pillar.k.a }}{{ salt['pillar.get']('k:b', 2) }}\n-- pillar/k.sls --\nk: {a: 1}\n", []string{base + "12"}},
		"pillars that clash": {"A={{ pillar.a }}\n-- pillar/x.sls --\na: 1\n-- pillar/y.sls --\na: 2\n", []string{
			base + "${pillar.a}", "when pillar/x.sls applies: " + base + "1", "when pillar/y.sls applies: " + base + "2",
		}},
		"pillar in Python": {"A={{ pillar.get('a', 1) }}\n-- pillar/x.sls --\n#!py\ndef run(): return {}\n", []string{base + "${pillar.a}"}},
		"absent pillar":    {"A={% if pillar.get('a') %}1{% endif %}\n", []string{base, "when pillar.a is set: " + base + "1"}},
		"unknown module":   {"A={{ salt.network.ip() }}\n", []string{base + "${network.ip}"}},
		"version":          {"A={{ salt['pkg.version_cmp'](pillar.kubernetes.version, '1.30') }}\n", []string{base + "1"}},
		"defaults": {
			"{% from 'node/map.jinja' import node with context -%}\nA={{ 'on' if node.debug else node.v }}\n" +
				"-- salt/node/map.jinja --\n{% import_yaml 'node/defaults.yaml' as d %}{% set node = salt['defaults.merge'](d.node, pillar.get('node', {})) %}\n" +
				"-- salt/node/defaults.yaml --\nnode: {debug: false, v: 3}\n",
			[]string{base + "3", "when node.debug is true: " + base + "on"},
		},
		"filter_by": {
			"{% set m = salt['grains.filter_by']({'default': {'a': 1}, 'Suse': {'a': 2}}, merge=salt['pillar.get']('m')) -%}\nA={{ m.a }}{{ 'b' if m.b }}\n",
			[]string{base + "1", "when grains.os_family == 'Suse': " + base + "2", "when pillar.m.b is set: " + base + "1b"},
		},
	} {
		t.Run(name, func(t *testing.T) { expect(t, managed+c.files, c.want...) })
	}
}

func TestStates(t *testing.T) {
	for name, c := range map[string]struct{ state, want string }{
		"contents": {"a:\n  file.managed:\n    - name: /etc/default/kubelet\n    - contents: [A=1, B=2]\n", "/etc/default/kubelet: A=1|B=2"},
		"from the pillar": {
			"/etc/default/kubelet:\n  file.managed:\n    - contents_pillar: node:env\n-- pillar/a.sls --\nnode: {env: A=1}\n", "/etc/default/kubelet: A=1",
		},
		"short form":   {"/etc/default/kubelet:\n  file:\n    - managed\n    - contents: A=1\n", "/etc/default/kubelet: A=1"},
		"dataset":      {"/config.yaml:\n  file.serialize:\n    - dataset:\n        kind: KubeletConfiguration\n", `/config.yaml: kind: "KubeletConfiguration"`},
		"command list": {"a:\n  custom.pod:\n    - command:\n      - kube-scheduler\n      - --v=2\n", "kube-scheduler: --v=2"},
		"object": {
			"a:\n  custom.object:\n    - manifest:\n        apiVersion: v1\n        kind: KubeProxyConfiguration\n",
			`a.sls.yaml: apiVersion: "v1"|kind: "KubeProxyConfiguration"`,
		},
		"not YAML": {
			"/etc/default/kubelet:\n  file.managed: [\n",
			"unchecked salt/a.sls: the rendered states cannot be read as YAML: did not find expected node content",
		},
	} {
		t.Run(name, func(t *testing.T) { expect(t, "-- salt/a.sls --\n"+c.state, c.want) })
	}
}

func TestAStrayTemplateNeedsNoSuffix(t *testing.T) {
	tree := templatetest.Archive("-- kubelet --\n{% set v = 2 -%}\nKUBELET_ARGS=--v={{ v }}\n-- chart.yaml --\nKUBELET_ARGS=--v={{ .Values.v }}\n")
	templatetest.Expect(t, templatetest.Render(t, salt.FindStrays(tree, template.Vars{}), 34), "kubelet: KUBELET_ARGS=--v=2")
}

func TestTheUsersValuesAreThePillar(t *testing.T) {
	tree := templatetest.Archive(managed + "A={{ pillar.a }}\n-- pillar/k.sls --\na: 1\nkubernetes: {version: v1.31.2}\n")
	projects := salt.Find(tree, template.Vars{Values: map[string]string{"a": "2"}})
	templatetest.Expect(t, templatetest.Render(t, projects, 34), "/etc/default/kubelet: A=2")
	if got := projects[0].Clusters()[0].Version.String(); got != "v1.31.2" {
		t.Errorf("the version is %q", got)
	}
}

func FuzzProject(f *testing.F) {
	f.Add("/kubelet:\n  file.managed:\n    - source: [salt://kubelet]\n    - template: jinja\n", "{{ salt['pillar.get']('a:b', merge=True) }}", "a: {b: 1}\n")
	f.Fuzz(func(t *testing.T, state, content, pillar string) {
		tree := templatetest.NewTree(map[string]string{"salt/a.sls": state, "salt/kubelet": content, "pillar/a.sls": pillar})
		templatetest.Render(t, salt.Find(tree, template.Vars{}), 34)
	})
}
