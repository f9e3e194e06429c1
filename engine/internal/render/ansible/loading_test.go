package ansible_test

import (
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/render/ansible"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/testkit/templatetest"
)

const (
	site     = "-- site.yml --\n- hosts: nodes\n  roles: [node]\n"
	listing  = "-- hosts.ini --\n[nodes]\nn[1:3]\nn.example.com\n"
	notYAML  = "a: 1\nowner: ask: ops\n"
	conflict = "a: |\n<<<<<<< HEAD\n  b\n=======\n  c\n>>>>>>> topic\n"
)

// expectUnchecked adds files to the role node. Of two files with one name, the later counts.
func expectUnchecked(t *testing.T, files, want string) {
	t.Helper()
	templatetest.ExpectUnchecked(t, templatetest.Render(t, ansible.Find(templatetest.Archive(node+files), template.Vars{}), 34), want)
}

func TestWhatAnsibleRefusesInAVarsFile(t *testing.T) {
	for content, line := range map[string]string{
		notYAML:                          "2",
		conflict:                         "2",
		"a: 1\nb: {{ a }}\n":             "2",
		"a: 1\nb:\n  - {{ a }}/bin\n":    "3",
		"a: 1\r\nb: \"c\r\n":             "2",
		"a:\n\tb: 1\n":                   "2",
		"a: *none\n":                     "1",
		"---\na: 1\n---\nb: 2\n":         "3",
		"a: 1\n---\n":                    "2",
		"# c\n  a: 1\nb: 2\n":            "3",
		"- a: 1\n":                       "1",
		"# c\npods=3\n":                  "2",
		"a: 1\npassword: !secret word\n": "2",
		"a: !vault x\nb: !secret\n":      "2",
		"\xff\xfea\x00:\x00 \x001\x00":   "1",
	} {
		tree := templatetest.NewTree(map[string]string{"kubelet.j2": "A=1\n", "group_vars/all.yml": content})
		templatetest.ExpectUnchecked(t, templatetest.Render(t, ansible.Find(tree, template.Vars{}), 34), "refused group_vars/all.yml:"+line)
	}
}

func TestWhatAnsibleAcceptsInAVarsFile(t *testing.T) {
	for _, content := range []string{
		"", "---\n", "# only a comment\n", "---\n[]\n", "# c\n---\na: 1\n...\n# c\n", "a: 1\na: 2\n", "\ufeffa: 1\r\nb: 2\r\n", "{\n\t\"a\": 1\n}\n",
		"$ANSIBLE_VAULT;1.1;AES256\n6162\n", "\x00GITCRYPT\x00\xff", "a: !vault |\n  $ANSIBLE_VAULT;1.1;AES256\n  6162\n", "a:\n  !vault |\n  x\n",
		"a: !unsafe '{{ .Name }}'\nb: !unsafe\n  c: 1\n", "a: &a !unsafe x\nb: *a\n", "~: 1\nb: .inf\n", "a: '{{ .Unused }}'\n", "a: |\n  x\n\n# c\n", "  a: 1\n  b:\n",
	} {
		expectUnchecked(t, "-- group_vars/all.yml --\n"+content, "")
	}
}

func TestABrokenFileThatAComponentNeedsIsRefused(t *testing.T) {
	const includes = "-- roles/node/tasks/main.yml --\n- template: src=kubelet.j2 dest=/kubelet\n"
	for name, files := range map[string]string{
		"group_vars/all":                 "",
		"group_vars/all/unrelated.json":  "",
		"group_vars/unrelated.yml":       "",
		"group_vars/nodes.yaml":          listing,
		"host_vars/n2/unrelated.yml":     listing,
		"host_vars/n.example.com":        listing,
		"envs/prod/group_vars/all.yml":   "",
		"inventory/hosts.yml":            "",
		"roles/node/defaults/main.yml":   "",
		"roles/node/vars/main/a.yml":     "",
		"roles/node/meta/main.yml":       "",
		"roles/node/handlers/main.yml":   "",
		"roles/node/tasks/main.yml":      "",
		"roles/node/tasks/unrelated.yml": includes + "- import_tasks: unrelated.yml\n",
		"roles/node/vars/unrelated.yml":  includes + "- include_vars: {file: unrelated.yml}\n",
		"roles/node/vars/Debian.yml":     includes + "- include_vars: '{{ item }}'\n  with_first_found: ['{{ ansible_os_family }}.yml']\n",
		"config/unrelated.yml":           includes + "- include_vars: '{{ playbook_dir }}/config/unrelated.yml'\n",
		"unrelated.yml":                  site + "  vars_files: [unrelated.yml]\n",
		"vars/unrelated.yml":             site + "  vars_files: ['vars/{{ stage }}.yml']\n",
		"roles/unrelated/tasks/main.yml": site + "- hosts: all\n  roles: [unrelated]\n",
		"roles/base/defaults/main.yml":   "-- roles/node/meta/main.yml --\ndependencies: [base]\n",
	} {
		t.Run(name, func(t *testing.T) {
			for content, want := range map[string]string{notYAML: "refused NAME:2", conflict: "refused NAME:2", templatetest.Huge: "limit NAME:1"} {
				expectUnchecked(t, files+"-- "+name+" --\n"+content, strings.Replace(want, "NAME", name, 1))
			}
		})
	}
}

func TestABrokenFileThatMayNeverBeLoadedFailsNothing(t *testing.T) {
	for name, files := range map[string]string{
		"group_vars/all.yml.sample":           "",
		"group_vars/all.example.yml":          "",
		"group_vars/README":                   "",
		"group_vars/all/.hidden.yml":          "",
		"group_vars/all.yml":                  "-- group_vars/all/wins.yml --\n",
		"group_vars/unrelated.yml":            listing,
		"host_vars/gone.yml":                  listing,
		"host_vars/node.example.yml":          "",
		"molecule/default/group_vars/all.yml": "",
		"tf/templates/group_vars/all.yml":     "",
		"roles/node/tasks/old.yml":            "",
		"roles/node/vars/old.yml":             "",
		"roles/web/tasks/main.yml":            site + "-- web.yml --\n- hosts: web\n  roles: [web]\n",
		"roles/web/tasks/more.yml":            "-- site.yml --\n- hosts: all\n  roles: [node, web]\n-- roles/web/tasks/main.yml --\n- include_tasks: more.yml\n",
		"compose.yml":                         "",
	} {
		t.Run(name, func(t *testing.T) {
			for _, reason := range templatetest.Render(t, ansible.Find(templatetest.Archive(node+files+"-- "+name+" --\n"+notYAML), template.Vars{}), 34).Unchecked {
				if !reason.Unevaluated {
					t.Errorf("got %+v", reason)
				}
			}
		})
	}
}

func TestBrokenPlaybooksAndTasks(t *testing.T) {
	expectUnchecked(t, "-- site.yml --\n- hosts: all\n  roles:\n  - node\n become: true\n", "refused site.yml:4")
	expectUnchecked(t, site+"-- all.yml --\n- import_playbook: site.yml\n- name: a: b\n", "refused all.yml:2")
	expectUnchecked(t, "-- unrelated.yml --\n- hosts: all\n  roles: [web\n", "")
	expectUnchecked(t, "-- roles/node/tasks/main.yml --\ntemplate: src=kubelet.j2 dest=/a\n", "refused roles/node/tasks/main.yml:1")
	expectUnchecked(t, "-- roles/node/tasks/main.yml --\n- template: src=kubelet.j2 dest=/a\n  when: a = 1\n", "refused roles/node/tasks/main.yml:2")
	expectUnchecked(t, "-- roles/node/tasks/main.yml --\n- template: src=kubelet.j2 dest=/a\n  when:\n", "")
	expectUnchecked(t, "-- roles/node/tasks/main.yml --\n"+`- template: src=kubelet.j2 dest="{{ \"/a\" }}"`, "unevaluated roles/node/tasks/main.yml:1")
	expectUnchecked(t, "-- group_vars/all.yml --\na: 1\npods: '{{ a }'\n", "refused group_vars/all.yml:2")
}

func TestAProjectWithoutAComponentFailsNothing(t *testing.T) {
	tree := templatetest.Archive("-- roles/web/tasks/main.yml --\n- package: name=nginx\n-- group_vars/all.yml --\n" + notYAML)
	templatetest.ExpectUnchecked(t, templatetest.Render(t, ansible.Find(tree, template.Vars{}), 34), "unevaluated group_vars/all.yml:2")
	tree = templatetest.Archive("-- group_vars/all.yml --\nkubelet_custom_flags: [--v=2]\nb: c: d\n")
	templatetest.ExpectUnchecked(t, templatetest.Render(t, ansible.Find(tree, template.Vars{}), 34), "refused group_vars/all.yml:2")
}

func TestWhatABrokenFileOverridesIsUnknown(t *testing.T) {
	rendering := templatetest.Render(t, ansible.Find(templatetest.Archive(node+"-- group_vars/all.yml --\npods: a: b\n"), template.Vars{}), 34)
	if text := rendering.Baseline[0].Text; text.Known() {
		t.Errorf("the template gives %s", text)
	}
}

func TestINIInventories(t *testing.T) {
	for content, want := range map[string]string{
		"[nodes]\nn1 labels=a b\n":        "refused hosts.ini:2",
		"[nodes]\nn1 labels='a\n":         "refused hosts.ini:2",
		"[nodes]\n[my nodes]\n":           "refused hosts.ini:2",
		"[nodes]\n[workers\n":             "refused hosts.ini:2",
		"[nodes\nn1\n":                    "refused hosts.ini:1",
		"[nodes:var]\n":                   "refused hosts.ini:1",
		"[all:vars]\npods: 3\n":           "refused hosts.ini:2",
		"[all:children]\nnodes masters\n": "refused hosts.ini:2",
		"[nodes]\n" + conflict[5:]:        "refused hosts.ini:2",
		"[nodes] # c\r\nn[1:3]:22 a='b c' d=\"e\\\"\" # it's\r\n; c\r\n[all:vars]\r\nb = it's\r\n": "",
		"[nodes]\nn1 ansible_host=<your address>\n":                                                "",
		"127.0.0.1 localhost\n": "",
	} {
		expectUnchecked(t, "-- hosts.ini --\n"+content, want)
	}
	expectUnchecked(t, "-- tox.ini --\n[tox]\nenvlist = py3\n", "")
}

func TestBrokenTemplates(t *testing.T) {
	const installed = "roles/node/templates/kubelet.j2"
	for content, want := range map[string]string{
		"A=1\n{% if a %}\nB=1\n":                     "refused NAME:2",
		"A=1\n{% for a in b %}\n{% endif %}\n":       "refused NAME:3",
		"{% if a %}\n{% elseif b %}\n{% endif %}\n":  "refused NAME:2",
		"A={{ a\nB={{ b }}\n":                        "refused NAME:1",
		"A=1\nB={{ b }\n":                            "refused NAME:2",
		"A=1\nB=${#b[@]}\n":                          "refused NAME:2",
		"A={{ .Name }}\n":                            "refused NAME:1",
		conflict:                                     "refused NAME:2",
		templatetest.Huge:                            "limit NAME:1",
		"{% trans %}A=1{% endtrans %}\n":             "unevaluated NAME:1",
		"{% for a, (b, c) in d %}A=1{% endfor %}\n":  "unevaluated NAME:1",
		"{% raw %}{{ .Name }}{% endraw %}{# {% #}\n": "",
	} {
		expectUnchecked(t, "-- "+installed+" --\n"+content, strings.Replace(want, "NAME", installed, 1))
	}
	expectUnchecked(t, "-- roles/node/templates/kubelet.old.j2 --\n{% if a %}\n", "unevaluated roles/node/templates/kubelet.old.j2:1")
	expectUnchecked(t, "-- roles/node/templates/nginx.conf.j2 --\n{% if\n", "")
	expectUnchecked(t, "-- loose/kubelet.j2 --\n{% if a %}\n", "refused loose/kubelet.j2:1")
	expectUnchecked(t, "-- loose/kubelet.j2 --\nA={{ .Name }}\n", "unevaluated loose/kubelet.j2:1")
}

func TestRolesWithGoTemplatesAreNotAnsibles(t *testing.T) {
	tree := templatetest.Archive("-- roles/r/tasks/main.yaml --\n- template: {src: kubelet.env, dest: /a}\n  when: .enabled\n" +
		"-- roles/r/templates/kubelet.env --\nA={{ .name }}\n")
	templatetest.ExpectUnchecked(t, templatetest.Render(t, ansible.Find(tree, template.Vars{}), 34), "unevaluated roles/r/templates/kubelet.env:1")
}
