package ansible_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/render/ansible"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/testkit/templatetest"
)

const (
	everywhere = "-- site.yml --\n- hosts: all\n  roles: [node]\n"
	twoHosts   = "-- hosts --\n[control]\na\n[workers]\nb\n"
	nodeTasks  = "-- roles/node/tasks/main.yml --\n"
	install    = "- template: src=kubelet.j2 dest=/etc/default/kubelet\n"
)

// podsByHost gives what the hosts' baselines set, as in "prod a,b=1; lab =2". A node without hosts is the stand-in.
func podsByHost(archive string) string {
	var all []string
	for _, project := range ansible.Find(templatetest.Archive(archive), template.Vars{}) {
		for _, cluster := range project.Clusters() {
			nodes := cluster.Nodes(34)
			if cluster.Render != nil {
				nodes = append(nodes, template.Node{Rendering: cluster.Render(34)})
			}
			for _, node := range nodes {
				for _, line := range templatetest.Describe(template.Rendering{Baseline: node.Baseline}) {
					_, pods, _ := strings.Cut(line, "PODS=")
					all = append(all, strings.TrimPrefix(cluster.Name+" ", "hosts ")+strings.Join(node.Hosts, ",")+"="+pods)
				}
			}
		}
	}
	return strings.TrimSpace(strings.Join(all, "; "))
}

func expectPods(t *testing.T, cases map[string][2]string) {
	t.Helper()
	for name, c := range cases {
		if got := podsByHost(node + c[0]); got != c[1] {
			t.Errorf("%s: got %q, want %q", name, got, c[1])
		}
	}
}

func TestWhichFilesAreInventories(t *testing.T) {
	const ini, yml = "[nodes]\na pods=1\n", "nodes:\n  hosts:\n    a: {pods: 1}\n"
	expectPods(t, map[string][2]string{
		"a folder each":          {everywhere + "-- inventories/prod/hosts --\n" + ini + "-- inventories/lab/hosts.yml --\n" + yml, "lab a=1; prod a=1"},
		"a file each":            {everywhere + "-- inventory/prod.ini --\n" + ini + "-- inventory/lab.yml --\n" + yml, "lab a=1; prod a=1"},
		"named for a stage":      {"-- site.yml --\n- hosts: nodes\n  roles: [node]\n-- production --\n" + ini + "-- staging.yml --\n" + yml, "production a=1; staging a=1"},
		"far from any variables": {everywhere + "-- environments/prod/hosts --\n" + ini + "-- inventories/lab/nodes.yml --\n" + yml, "prod a=1; nodes a=1"},
		"INI with YAML's suffix": {everywhere + "-- inventory/hosts.yml --\n" + ini, "inventory/hosts.yml a=1"},
		"YAML with no suffix":    {everywhere + "-- hosts --\n" + yml, "a=1"},
		"named in settings":      {everywhere + "-- ansible.cfg --\n[defaults]\ninventory = ./etc/machines ; ours\n-- etc/machines --\n" + ini, "machines a=1"},
		"a folder in settings": {
			everywhere + "-- ansible.cfg --\n[defaults]\ninventory=prod\n-- prod/1.ini --\n[x]\na\n-- prod/2.ini --\n[y]\nb\n[x:vars]\npods=2\n", "prod a=2; prod b=10",
		},
		"groups in a file of their own": {everywhere + "-- inventory/prod.ini --\n[x]\na\n-- inventory/groups.ini --\n[x:vars]\npods=2\n", "prod a=2"},
		"as Windows saves it":           {everywhere + "-- hosts --\n\ufeff[nodes]\r\na pods=1\r\n", "a=1"},
		"another tool's settings":       {everywhere + "-- setup.cfg --\n[flake8]\nmax-line-length=100\n-- tox.ini --\n[tox]\nenvlist = py3\n", "=10"},
		"a copy of /etc/hosts":          {everywhere + "-- hosts --\n127.0.0.1 localhost\n", "=10"},
		"a script":                      {everywhere + "-- inventory/hosts --\n#!/bin/sh\n[a]\nb\n-- inventory/group_vars/all.yml --\npods: 2\n", "inventory =2"},
		"a plugin":                      {everywhere + "-- prod/hosts.yml --\nplugin: aws_ec2\n-- prod/group_vars/all.yml --\npods: 2\n", "prod =2"},
		"a form to fill in":             {everywhere + "-- hosts --\n[x]\na ansible_host=<address>\n[all:vars]\npods=2\n", "=2"},
		"other machines": {
			everywhere + "-- inventories/prod/hosts --\n" + ini + "-- inventories/web/hosts --\n[web]\nw port=80\n-- inventories/lab/hosts --\n[nodes]\nl\n", "lab l=10; prod a=1",
		},
	})
}

func TestWhichValuesAHostGets(t *testing.T) {
	expectPods(t, map[string][2]string{
		"equal hosts":         {everywhere + "-- hosts --\n[x]\na unused=1\nb unused=2\nc pods=3\n", "a,b=10; c=3"},
		"a child's":           {everywhere + "-- hosts --\n[a]\nh\n[z:children]\na\n[z:vars]\npods=1\n[a:vars]\npods=2\n", "h=2"},
		"by priority":         {everywhere + "-- hosts --\n[a]\nh\n[z]\nh\n[z:vars]\npods=1\n[a:vars]\npods=2\nansible_group_priority=5\n", "h=2"},
		"a file beats a line": {everywhere + twoHosts + "[workers:vars]\npods=1\n-- group_vars/all.yml --\npods: 2\n", "a=2; b=2"},
		"the playbook's beat the inventory's": {
			everywhere + "-- prod/hosts --\n[x]\na\n-- prod/group_vars/x.yml --\npods: 1\n-- group_vars/x.yml --\npods: 2\n", "prod a=2",
		},
		"another host's": {everywhere + twoHosts + "-- host_vars/a.yml --\nsize: 4\n-- group_vars/all.yml --\npods: '{{ hostvars[groups.control[0]].size }}'\n", "a=4; b=4"},
		"its own name":   {everywhere + "-- hosts --\n[x]\nn[1:2].example.com\n[x:vars]\npods={{ inventory_hostname_short }}\n", "n1.example.com=n1; n2.example.com=n2"},
		"a group made at run time": {
			twoHosts + "-- site.yml --\n- hosts: workers\n  tasks: [{group_by: key=big}]\n- hosts: big\n  roles: [node]\n-- group_vars/big.yml --\npods: 2\n", "b=2",
		},
		"a host added at run time":  {"-- site.yml --\n- hosts: localhost\n  tasks: [{add_host: name=x groups=new pods=3}]\n- hosts: new\n  roles: [node]\n", "=3"},
		"a pattern":                 {twoHosts + "-- site.yml --\n- hosts: '{{ target | default(\"all:!control\") }}'\n  roles: [node]\n", "b=10"},
		"a group that no host has":  {twoHosts + "-- site.yml --\n- hosts: gpu\n  roles: [node]\n-- group_vars/gpu.yml --\npods: 2\n", "=2"},
		"a condition on groups":     {everywhere + twoHosts + nodeTasks + install + "  when: inventory_hostname in groups.workers\n", "b=10"},
		"the machine of the runner": {twoHosts + "-- site.yml --\n- hosts: localhost\n  roles: [node]\n-- group_vars/all.yml --\npods: 2\n", "localhost=2"},
	})
}

func TestFactsInTaskOrder(t *testing.T) {
	const one = "-- hosts --\na\n"
	expectPods(t, map[string][2]string{
		"from an earlier play": {twoHosts + "-- site.yml --\n- hosts: control\n  tasks: [{set_fact: pods=1}]\n- hosts: all\n  roles: [node]\n", "a=1; b=10"},
		"from another book":    {one + everywhere + "-- other.yml --\n- hosts: all\n  tasks: [{set_fact: pods=1}]\n", "a=10"},
		"gathered in a loop":   {one + everywhere + nodeTasks + "- set_fact: {pods: '{{ pods | int + item }}'}\n  loop: [1, 2]\n" + install, "a=13"},
		"in each turn of an include": {
			one + everywhere + nodeTasks + "- include_tasks: each.yml\n  loop: [1, 2]\n-- roles/node/tasks/each.yml --\n- set_fact: {pods: '{{ item }}'}\n" +
				"- template: src=kubelet.j2 dest=/kubelet{{ item }}\n", "a=1; a=2",
		},
		"once for all": {twoHosts + everywhere + nodeTasks + "- set_fact: {pods: '{{ inventory_hostname }}'}\n  run_once: true\n" + install, "a=a; b=a"},
		"by a computed name": {
			one + everywhere + nodeTasks + "- set_fact: {'{{ item.key }}': '{{ item.value }}'}\n  with_dict: {pods: 1, other: 2}\n" + install, "a=1",
		},
		"below an include's vars": {
			one + everywhere + nodeTasks + "- set_fact: pods=1\n- include_tasks: in.yml\n  vars: {pods: 2}\n-- roles/node/tasks/in.yml --\n" + install, "a=2",
		},
		"above an import's vars": {
			one + everywhere + nodeTasks + "- set_fact: pods=1\n- import_tasks: in.yml\n  vars: {pods: 2}\n-- roles/node/tasks/in.yml --\n" + install, "a=1",
		},
		"only after a failure": {one + everywhere + nodeTasks + "- block: [{ping: }]\n  rescue: [{set_fact: pods=1}]\n" + install, "a=10"},
		"the first file found": {
			one + everywhere + nodeTasks + "- include_vars: '{{ item }}'\n  with_first_found: ['{{ inventory_hostname }}.yml', b.yml]\n" + install +
				"-- roles/node/vars/a.yml --\npods: 1\n-- roles/node/vars/b.yml --\npods: 2\n", "a=1",
		},
		"a file that a variable names": {
			"-- hosts --\na stage=lab\n-- site.yml --\n- hosts: all\n  vars_files: ['vars/{{ stage }}.yml']\n  roles: [node]\n" +
				"-- vars/lab.yml --\npods: 1\n-- vars/prod.yml --\npods: 2\n", "a=1",
		},
	})
}

func TestAFileThatNothingLoads(t *testing.T) {
	const files = everywhere + "-- hosts --\na\n-- roles/node/templates/kubelet.j2 --\nPODS={{ size | default(5) }}\n-- vars/big.yml --\nsize: 9\n"
	expect(t, node+files, "a:/etc/default/kubelet: PODS=5", "when vars/big.yml applies: /etc/default/kubelet: PODS=9")
	expect(t, node+files+"-- Makefile --\nall:\n\tansible-playbook -e @vars/big.yml site.yml\n", "a:/etc/default/kubelet: PODS=9")
}

func TestWhereRolesAreFound(t *testing.T) {
	const inventory = "-- ansible.cfg --\n-- hosts --\n[x]\na pods=1\n"
	play := func(role string) string { return "-- site.yml --\n- hosts: all\n  roles: [" + role + "]\n" }
	within := func(dir, files string) string { return strings.ReplaceAll("\n"+files, "\n-- ", "\n-- "+dir) }
	for name, archive := range map[string]string{
		"a collection":   inventory + play("acme.k8s.node") + within("collections/ansible_collections/acme/k8s/", node),
		"a submodule":    inventory + "-- site.yml --\n- import_playbook: up/site.yml\n-- .gitmodules --\n\tpath = up\n" + within("up/", node+play("node")),
		"a role's path":  inventory + play("vendor/roles/node") + within("vendor/", node),
		"a sibling":      within("ansible/", inventory+play("node")) + node,
		"only inventory": "-- sites/hosts --\n[x]\na\n-- sites/group_vars/x.yml --\npods: 1\n" + within("up/", node+play("node")),
	} {
		if got := podsByHost(archive); !strings.HasSuffix(got, "a=1") || strings.Contains(got, ";") {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestAFileIsAsItsStepsLeaveIt(t *testing.T) {
	const (
		one   = "-- hosts --\na\n" + everywhere + nodeTasks
		edit  = "- lineinfile: {path: /etc/default/kubelet, regexp: PODS, line: PODS=2}\n"
		other = "- copy: {dest: /etc/default/kubelet, content: PODS=3}\n"
	)
	expectPods(t, map[string][2]string{
		"edited":                    {one + install + edit, "a=2"},
		"skipped edit":              {one + install + edit + "  when: false\n", "a=10"},
		"overwritten":               {one + install + edit + other, "a=3"},
		"perhaps overwritten":       {one + install + "- {stat: path=/a, register: out}\n" + other + "  when: out.stat.exists\n", "a=10; a=3"},
		"in use, then overwritten":  {one + install + "- service: name=kubelet state=started\n" + other, "a=10; a=3"},
		"edited by another book":    {one + install + "-- tune.yml --\n- hosts: all\n  tasks:\n  " + edit, "a=10; a=2"},
		"the same in another book":  {one + install + "-- scale.yml --\n- hosts: all\n  vars: {unused: 1}\n  roles: [node]\n", "a=10"},
		"different in another book": {one + install + "-- scale.yml --\n- hosts: all\n  vars: {pods: 1}\n  roles: [node]\n", "a=1; a=10"},
	})
}

func TestTasksThatOnlyAVariableGivesAway(t *testing.T) {
	const play = "-- site.yml --\n- hosts: all\n  vars: {file: /etc/default/kubelet, text: 'kind: KubeletConfiguration'}\n  tasks:\n  - "
	expect(t, play+"lineinfile: {path: '{{ file }}', line: A=1}\n", "/etc/default/kubelet: A=1")
	expect(t, play+"copy: {dest: '{{ file }}', content: A=1}\n", "/etc/default/kubelet: A=1")
	expect(t, play+"copy: {dest: /tmp/a, content: '{{ text }}'}\n", "/tmp/a: kind: KubeletConfiguration")
	expect(t, play+"shell: echo A=1 >> {{ file }}\n", "/run/ansible/task.sh: echo A=1 >> /etc/default/kubelet")
	expect(t, play+"acme.put:\n      apiVersion: kubelet.config.k8s.io/v1\n", `arguments.yaml: apiVersion: "kubelet.config.k8s.io/v1"`)
}

func TestABranchThatNoHostTakesIsForcedOnce(t *testing.T) {
	const branches = "-- roles/node/templates/kubelet.j2 --\n{% for g in ['control', 'gpu'] %}{% endfor %}" +
		"A={{ inventory_hostname }}{% if 'control' in group_names %} control{% endif %}{% if 'gpu' in group_names %} gpu{% endif %}"
	expect(t, node+everywhere+twoHosts+branches,
		"a:/etc/default/kubelet: A=a control", "b:/etc/default/kubelet: A=b", "when group_names contains 'gpu': /etc/default/kubelet: A=a control gpu")
}

func TestEveryKindOfNodeExistsIfNoInventorySaysOtherwise(t *testing.T) {
	const tasks = "-- roles/node/defaults/main.yml --\npods: 1\nnode_type: worker\nis_first_master: false\ntaint_master: false\n" + nodeTasks + install
	for condition, want := range map[string]string{
		"node_type == 'control-plane' and is_first_master": "",
		"node_type == 'legacy'":                            "node_type == 'legacy'",
		"taint_master":                                     "taint_master is true",
	} {
		expect(t, node+tasks+"  when: "+condition+"\n", "when "+want+": /etc/default/kubelet: PODS=1")
	}
}

func TestEachClusterHasItsVersion(t *testing.T) {
	const pinned = nodeTasks + install + "- apt: name=kubeadm={{ pin }}-00\n"
	for files, want := range map[string][]string{
		"-- a/hosts --\n[x]\nh kube_version=v1.30.1\n-- a/group_vars/all --\n-- b/hosts --\n[x]\nh\n-- b/group_vars/x --\nkube_version: 1.31.2\n": {"b 1.31.2 []", "a v1.30.1 []"},
		"-- hosts --\nold kube_version=1.29.0\nnew\n[all:vars]\nkube_version=1.30.0\n":                                                            {"hosts 1.30.0 []", "hosts 1.29.0 []"},
		"-- hosts --\nh pin=1.28.3 k8s_version=1.20.0\n" + pinned:                                                                                 {"hosts 1.28.3-00 []"},
		"-- hosts --\nh pin=1.28.3 next=1.29.1\n" + pinned + "- apt: name=kubelet={{ next }}\n":                                                   {"hosts 1.28.3-00 [1.29.1]"},
		"-- group_vars/old --\nkube_version: 1.22.0\n-- group_vars/new --\nkube_version: 1.30.0\n":                                                {" 1.30.0 [1.22.0]"},
		"-- hosts --\nh kube_vip_version=1.20.0\n":                                                                                                {"hosts  []"},
	} {
		var got []string
		for _, c := range ansible.Find(templatetest.Archive(node+everywhere+files), template.Vars{})[0].Clusters() {
			got = append(got, fmt.Sprint(c.Name, " ", c.Version, " ", c.OtherVersions))
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q, for:\n%s", got, want, files)
		}
	}
}

func TestLimitsOfInventoriesAndPlaybooks(t *testing.T) {
	expectUnchecked(t, everywhere+"-- hosts --\n[x]\nn[1:99999][1:99999]\n", "limit hosts:2")
	var doubling strings.Builder
	doubling.WriteString(node + everywhere + nodeTasks + install + "- include_tasks: 0.yml\n")
	for i := range 40 {
		fmt.Fprintf(&doubling, "-- roles/node/tasks/%d.yml --\n[{import_tasks: %d.yml}, {import_tasks: %[2]d.yml}]\n", i, i+1)
	}
	unchecked := templatetest.Render(t, ansible.Find(templatetest.Archive(doubling.String()), template.Vars{}), 34).Unchecked
	if len(unchecked) != 1 || !unchecked[0].Limit {
		t.Errorf("includes that double 40 times give %+v", unchecked)
	}
}

func BenchmarkInventory(b *testing.B) {
	for _, count := range []int{100, 1000} {
		var archive strings.Builder
		fmt.Fprintf(&archive, "%s%s-- hosts --\n[x]\nn[1:%d]\n", node, everywhere, count)
		for i := range count {
			fmt.Fprintf(&archive, "-- host_vars/n%d.yml --\npods: %[1]d\n", i+1)
		}
		tree := templatetest.Archive(archive.String())
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				ansible.Find(tree, template.Vars{})[0].Clusters()[0].Nodes(34)
			}
		})
	}
}
