package ansible_test

import (
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// These are differences that the comparison with ansible-playbook has shown, as small projects.
func TestWhatAPlaybookLeavesOnAHost(t *testing.T) {
	const (
		common  = "-- inventory.ini --\n[web]\nnode\n-- templates/kubelet.j2 --\nKUBELET_EXTRA_ARGS={{ a | default('none') }}\n-- site.yml --\n- hosts: all\n"
		install = "{template: {src: kubelet.j2, dest: /etc/kubelet}}"
	)
	for name, c := range map[string]struct{ rest, want string }{
		"applied vars": {`
  tasks: [{include_tasks: {file: part.yml, apply: {vars: {a: applied}}}}]
-- part.yml --
- INSTALL`, "applied"},
		"a dependency gets its parent's vars before those beside its name": {`
  roles: [{role: top, vars: {a: beside}}]
-- roles/top/meta/main.yml --
dependencies: [base]
-- roles/top/vars/main.yml --
a: file
-- roles/base/tasks/main.yml --
- INSTALL`, "file"},
		"a role that a condition let run is not run again": {`
  roles: [{role: first, when: "'web' in group_names"}, second]
-- roles/first/meta/main.yml --
dependencies: [base]
-- roles/first/tasks/main.yml --
- set_fact: {a: late}
-- roles/second/meta/main.yml --
dependencies: [base]
-- roles/base/tasks/main.yml --
- INSTALL`, "none"},
		"a public role whose include is skipped": {`
  tasks: [{include_role: {name: base, public: true}, when: false}, INSTALL]
-- roles/base/defaults/main.yml --
a: default`, "none"},
		"a fact of the turn before": {`
  tasks: [{include_tasks: part.yml, loop: [1, 2, 3]}]
-- part.yml --
- INSTALL
- set_fact: {a: "turn{{ item }}"}`, "turn2"},
		"a fact that many turns add to": {`
  tasks: [{include_tasks: part.yml, loop: "{{ range(300) | list }}"}]
-- part.yml --
- set_fact: {a: "{{ a | default(0) | int + 1 }}"}
- {template: {src: kubelet.j2, dest: /etc/kubelet}, when: item == 299}`, "300"},
		"each turn includes its own vars": {`
  tasks: [{include_tasks: part.yml, loop: [one, two]}]
-- part.yml --
- include_vars: "vars/{{ item }}.yml"
- INSTALL
-- vars/one.yml --
a: one
-- vars/two.yml --
a: two`, "two"},
		"a host that has left the play": {`
  tasks: [INSTALL, {meta: end_host, when: "'web' in group_names"}, {lineinfile: {path: /etc/kubelet, regexp: KUBELET, line: KUBELET_EXTRA_ARGS=edited}}]`, "none"},
		"a play that has ended": {`
  tasks: [{meta: end_play}, {set_fact: {a: late}}]
- hosts: all
  tasks: [INSTALL]`, "none"},
	} {
		t.Run(name, func(t *testing.T) {
			project := generated{files: map[string]string{}, extraVars: map[string]string{}}
			for _, file := range txtar.Parse([]byte(common + strings.ReplaceAll(c.rest, "INSTALL", install))).Files {
				project.files[file.Name] = string(file.Data)
			}
			if got := writtenByKubevet(project)["node/etc/kubelet"]; got != "KUBELET_EXTRA_ARGS="+c.want+"\n" {
				t.Errorf("got %q, want %s", got, c.want)
			}
		})
	}
}
