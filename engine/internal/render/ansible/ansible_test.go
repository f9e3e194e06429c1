package ansible_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/ansible"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/testkit/templatetest"
)

// node is a role that installs one template, which prints the variable pods.
const node = `
-- roles/node/tasks/main.yml --
- template: src=kubelet.j2 dest="{{ dir }}/kubelet"
-- roles/node/templates/kubelet.j2 --
PODS={{ pods }}
-- roles/node/defaults/main.yml --
dir: /etc/default
pods: 10
`

func expect(t *testing.T, archive string, want ...string) {
	t.Helper()
	templatetest.Expect(t, templatetest.Render(t, ansible.Find(templatetest.Archive(archive), template.Vars{}), 34), want...)
}

func TestValues(t *testing.T) {
	const base = "/etc/default/kubelet: PODS="
	for name, c := range map[string]struct {
		files string
		want  []string
	}{
		"default":          {"", []string{base + "10"}},
		"another role's":   {"-- roles/other/defaults/main.yml --\npods: 1\n", []string{base + "10"}},
		"role vars":        {"-- roles/node/vars/main.yml --\npods: 2\n-- group_vars/all.yml --\npods: 3\n", []string{base + "2"}},
		"group vars":       {"-- group_vars/all.yml --\npods: '{{ half * 2 }}'\nhalf: 2\n", []string{base + "4"}},
		"INI inventory":    {"-- hosts --\n[all:vars]\npods='5'\n", []string{base + "5"}},
		"YAML inventory":   {"-- inventory.yml --\nall:\n  children:\n    nodes:\n      vars: {pods: 6}\n", []string{base + "6"}},
		"play":             {"-- site.yml --\n- hosts: all\n  vars: {pods: 7}\n  roles: [node]\n", []string{base + "7"}},
		"vars_files":       {"-- site.yml --\n- hosts: all\n  vars_files: [mine.yml]\n  roles: [{role: node}]\n-- mine.yml --\npods: 8\n", []string{base + "8"}},
		"another play":     {"-- lint.yml --\n- hosts: all\n  vars: {pods: fake}\n  tasks: [{set_fact: {pods: fake}}]\n", []string{base + "10"}},
		"a test's play":    {"-- tests/playbooks/a.yml --\n- hosts: all\n  vars: {pods: fake}\n  roles: [node]\n", []string{base + "10"}},
		"encrypted":        {"-- group_vars/all.yml --\npods: !vault x\n", []string{base + "${tagged_8cdc1683}"}},
		"needs itself":     {"-- group_vars/all.yml --\npods: '{{ pods }}'\n", []string{base + "${pods}"}},
		"fact":             {"-- roles/facts/tasks/main.yml --\n- set_fact: {pods: '{{ pods + 1 }}'}\n", []string{base + "11"}},
		"own fact":         {"-- roles/node/tasks/main.yml --\n- set_fact: {pods: 1}\n- template: src=kubelet.j2 dest=/etc/default/kubelet\n-- roles/other/tasks/main.yml --\n- set_fact: {pods: 2}\n", []string{base + "1"}},
		"a host with dots": {"-- hosts --\nn[1:2].example.com\n-- host_vars/n1.example.com --\npods: 9\n-- host_vars/n2.yml.old --\npods: 1\n", []string{base + "9"}},
		"two plays": {
			"-- site.yml --\n- {hosts: a, vars: {pods: 1}, roles: [node]}\n- {hosts: b, vars: {pods: 2}, roles: [node]}\n",
			[]string{base + "1", base + "2"},
		},
		"two inventories": {"-- a/group_vars/all.yml --\npods: 1\n-- b/group_vars/all.yml --\npods: 2\n", []string{base + "1", base + "2"}},
	} {
		t.Run(name, func(t *testing.T) { expect(t, node+c.files, c.want...) })
	}
}

func TestLikelyValuesAreTried(t *testing.T) {
	expect(t, "-- defaults/main.yml --\ncpu: 100m\n# pids: 1000\n# url: https://example.com\n"+
		"-- templates/kubelet.j2 --\n{{ cpu }}{% if pids is defined %} {{ pids }}{% endif %}{% if url is defined %} {{ url }}{% endif %}\n",
		"kubelet: 100m", "when cpu is a whole number: kubelet: 1", "when pids is defined: kubelet: 100m ${pids}", "when url is defined: kubelet: 100m ${url}",
		"when pids is 1000, as in defaults/main.yml: kubelet: 100m 1000")
}

func TestTheUsersValuesWin(t *testing.T) {
	tree := templatetest.Archive(node + "-- roles/node/vars/main.yml --\npods: 2\n")
	file := source.NewFile("mine.yml", []byte("pods: 3\ndir: /etc/sysconfig\n"))
	rendering := templatetest.Render(t, ansible.Find(tree, template.Vars{Files: []*source.File{file}, Values: map[string]string{"pods": "4"}}), 34)
	templatetest.Expect(t, rendering, "/etc/sysconfig/kubelet: PODS=4")
	if !slices.Contains(rendering.Baseline[0].Reads, "mine.yml") {
		t.Errorf("the output reads only %q", rendering.Baseline[0].Reads)
	}
}

func TestTasks(t *testing.T) {
	const files = "-- roles/r/templates/kubelet.old.j2 --\nOLD=1\n-- roles/r/templates/kubelet.new.j2 --\nNEW={{ name | default(1) }}\n" +
		"-- roles/r/defaults/main.yml --\nkube_version: 1.20.1\nlegacy: false\n"
	const old = "- template: {src: kubelet.old.j2, dest: /old}\n  when: kube_version is version('1.30', '<')\n"
	for name, c := range map[string]struct {
		tasks string
		want  []string
	}{
		"ruled out by the target": {old, []string{"kubelet.new: NEW=1"}},
		"named by the version": {
			"- ansible.builtin.template:\n    src: kubelet.{{ 'old' if kube_version is version('1.30', '<') else 'new' }}.j2\n    dest: /etc/\n",
			[]string{"/etc/kubelet.new.j2: NEW=1"},
		},
		"named by the machine's kubeadm": {
			"- {command: kubeadm version -o short, register: out}\n- template:\n    dest: /a\n" +
				"    src: \"{% if out.stdout is version('v1.30', '<') %}kubelet.old.j2{% else %}kubelet.new.j2{% endif %}\"\n",
			[]string{"/a: NEW=1"},
		},
		"in a block that is off": {
			old + "- when: legacy\n  block: [{template: {src: kubelet.new.j2, dest: /a}}]\n", []string{"when legacy is true: /a: NEW=1"},
		},
		"for some hosts": {old + "- template: {src: kubelet.new.j2, dest: /a}\n  when: \"'nodes' in group_names\"\n", []string{"/a: NEW=1"}},
		"for another system": {
			old + "- template: {src: kubelet.new.j2, dest: /a}\n  when: ansible_os_family == 'RedHat'\n", []string{"when ansible_os_family == 'RedHat': /a: NEW=1"},
		},
		"loop": {old + "- template: {src: kubelet.new.j2, dest: '/{{ name }}'}\n  loop_control: {loop_var: name}\n  loop: [a, b]\n", []string{"/a: NEW=a", "/b: NEW=b"}},
		"content": {
			old + "- copy: {dest: /kubelet.yaml, content: '{{ {\"a\": legacy} | to_json }}'}\n", []string{`/kubelet.yaml: {"a": false}`, "kubelet.new: NEW=1"},
		},
		"line": {
			old + "- lineinfile: {path: /etc/default/kubelet, line: KUBELET_EXTRA_ARGS=--v=2}\n", []string{"/etc/default/kubelet: KUBELET_EXTRA_ARGS=--v=2", "kubelet.new: NEW=1"},
		},
	} {
		t.Run(name, func(t *testing.T) { expect(t, files+"-- roles/r/tasks/main.yml --\n"+c.tasks, c.want...) })
	}
}

func TestTheConditionOfARolesOnlyCallerCounts(t *testing.T) {
	expect(t, node+"-- roles/all/meta/main.yml --\ndependencies: [{role: node, when: \"kube_version is version('1.30', '<')\"}]\n")
}

func TestIncludesAndHeaders(t *testing.T) {
	expect(t, `
-- templates/kubelet.j2 --
#jinja2: lstrip_blocks: True
  {% from 'macros.j2' import flag %}
A="{{ flag('v') }} {% include 'more.j2' %}"
-- templates/macros.j2 --
{% macro flag(name) %}--{{ name }}{% endmacro %}
-- templates/more.j2 --
{{ ansible_managed -}}
`, `kubelet: A="--v Ansible managed"`)
}

func TestATasksSettingsForJinja(t *testing.T) {
	const role = "-- templates/kubelet.j2 --\n  {% if true %}\nA=1\n{% endif %}\n-- tasks/main.yml --\n- template: src=kubelet.j2 dest=/a "
	expect(t, role+"\n", "/a:   A=1")
	expect(t, role+"lstrip_blocks=yes\n", "/a: A=1")
	expect(t, role+"trim_blocks=false\n", "/a:   |A=1")
}

func TestDelimitersOfATemplatesOwn(t *testing.T) {
	const body = "<? if true ?>\nA=[[ [1][0] ]] {{ .Name }}\n<? endif ?>\n"
	expect(t, "-- templates/kubelet.j2 --\n"+body+"-- tasks/main.yml --\n- template:\n    {src: kubelet.j2, dest: /a, "+
		"variable_start_string: '[[', variable_end_string: ']]', block_start_string: '<?', block_end_string: '?>'}\n", "/a: A=1 {{ .Name }}")
	expect(t, "-- kubelet.J2 --\n#jinja2:variable_start_string:'[[', variable_end_string:']]', block_start_string:\"<?\",block_end_string:'?>'\n"+body,
		"kubelet: A=1 {{ .Name }}")
}

func TestATemplateThatExtendsAnother(t *testing.T) {
	expect(t, `
-- templates/kubelet.j2 --
{% extends 'base.j2' %}
{% set v = 2 %}
dropped
{% block args %}{{ super() }} --v={{ v }}{% endblock %}
-- templates/base.j2 --
A="{% block args %}--base{% endblock %}{% block more %} --more{% endblock more %}"
`, `kubelet: A="--base --v=2 --more"`)
	expect(t, "-- kubelet.j2 --\n{% extends 'lost.j2' %}\n", "kubelet: ${extends_lost.j2}", "unchecked kubelet.j2: the template that it extends cannot be found or read")
}

func TestMapsAreMergedIfAnsibleIsToldTo(t *testing.T) {
	const files = "-- roles/r/templates/kubelet.j2 --\n{{ a | to_json }}\n-- roles/r/defaults/main.yml --\na: {b: 1, c: {d: 1}}\n" +
		"-- group_vars/all.yml --\na: {c: {e: 2}}\n-- group_vars/gpu.yml --\na: {b: 3}\n"
	expect(t, files, `kubelet: {"c": {"e": 2}}`, `when group_vars/gpu.yml applies: kubelet: {"b": 3}`)
	expect(t, files+"-- ansible.cfg --\n[defaults]\nhash_behaviour = merge\n",
		`kubelet: {"b": 1, "c": {"d": 1, "e": 2}}`, `when group_vars/gpu.yml applies: kubelet: {"b": 3, "c": {"d": 1, "e": 2}}`)
}

// hosts returns the role node, and some hosts that each give it a value of their own.
func hosts(count int) *templatetest.Tree {
	var archive strings.Builder
	for i := range count {
		fmt.Fprintf(&archive, "-- host_vars/n%d.yml --\npods: %d\n", i, 100+i)
	}
	return templatetest.Archive(node + archive.String())
}

func TestEveryHostGetsAVariant(t *testing.T) {
	for _, count := range []int{17, eval.MaxBranches + 200} {
		lines := templatetest.Describe(templatetest.Render(t, ansible.Find(hosts(count), template.Vars{}), 34))
		last := fmt.Sprintf("when host_vars/n%d.yml applies: /etc/default/kubelet: PODS=%d", count-1, 99+count)
		if len(lines) != 1+count || !slices.Contains(lines, last) {
			t.Errorf("%d hosts give %d lines, which end with %q", count, len(lines), lines[len(lines)-1])
		}
	}
}

func BenchmarkHosts(b *testing.B) {
	for _, count := range []int{100, 1000} {
		tree := hosts(count)
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				ansible.Find(tree, template.Vars{})[0].Clusters()[0].Render(34)
			}
		})
	}
}

func TestFlagsInAnInventoryWithoutItsRoles(t *testing.T) {
	expect(t, "-- group_vars/all.yml --\nkube_apiserver_extra_args: {v: 2}\nkubelet_feature_gates: [A=true]\nproxy_args: [--x]\n",
		"kube-apiserver: --v=2", "kubelet: --feature-gates=A=true")
}

func TestTheStatedVersion(t *testing.T) {
	projects := ansible.Find(templatetest.Archive(node+"-- group_vars/all.yml --\nminor: 31\nkube_version: 'v1.{{ minor }}.2'\n"), template.Vars{})
	if got := projects[0].Clusters()[0].Version.String(); got != "v1.31.2" {
		t.Errorf("the version is %q", got)
	}
}

func TestOwnership(t *testing.T) {
	projects := ansible.Find(templatetest.Archive(node+"-- plain/kubeadm.yaml --\n-- roles/node/files/kubelet.service --\n"), template.Vars{})
	for path, want := range map[string]bool{"roles/node/templates/kubelet.j2": true, "plain/kubeadm.yaml": false, "roles/node/files/kubelet.service": false} {
		if got := projects[0].Owns(path); got != want {
			t.Errorf("Owns(%q) is %v", path, got)
		}
	}
}

func FuzzProject(f *testing.F) {
	f.Add("- template: src=kubelet.j2 dest=/a\n  when: a\n  with_items: '{{ b }}'\n- include_tasks: main.yml\n", "a: '{{ b }}'\nb: [1]\n", "[all:vars]\nc=1\n")
	f.Add("- set_fact: a=1\n- copy: {content: '{{ a }}', dest: /kubelet}\n- include_role: {name: r}\n", "# a: 1\n", "")
	f.Fuzz(func(t *testing.T, tasks, defaults, inventory string) {
		tree := templatetest.NewTree(map[string]string{
			"roles/r/tasks/main.yml": tasks, "roles/r/defaults/main.yml": defaults, "hosts": inventory, "roles/r/templates/kubelet.j2": "{{ a }}{{ c }}",
		})
		templatetest.Render(t, ansible.Find(tree, template.Vars{}), 34)
	})
}
