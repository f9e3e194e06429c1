package ansible_test

import (
	"fmt"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
)

// generator makes a random project. Each definition has a value of its own that names its place, and each
// template prints all the variables, so a difference shows which definition won.
type generator struct {
	*rand.Rand
	files map[string]string
	// serial numbers the values, the files and the destinations.
	serial int
	// edits is how many more steps may edit a file. They run real modules, which are slow.
	edits int
}

// generated is a project, and how it is run.
type generated struct {
	files     map[string]string
	inventory string
	extraVars map[string]string
}

const roleCount = 4

var variables = []string{"va", "vb", "vc", "vd", "ve"}

func generateProject(seed uint64) generated {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 13)), files: map[string]string{}, edits: 1}
	project := generated{files: g.files, extraVars: map[string]string{}, inventory: g.inventories()}
	g.files["ansible.cfg"] = "[defaults]\n" + g.sometimes(4, "hash_behaviour = merge\n") + g.sometimes(8, "private_role_vars = yes\n")
	if g.oneIn(6) {
		project.extraVars[g.pick(variables...)] = "extra"
	}
	for i := range roleCount {
		g.role(i)
	}
	grouping := "- hosts: all\n  tasks:\n    - group_by: {key: \"made_{{ 'web' in group_names }}\"}\n"
	g.varsFile("group_vars/made_True", "group_by")
	once := "- hosts: all\n  tasks:\n    - {set_fact: {ve: \"{{ inventory_hostname }}\"}, run_once: true}\n"
	g.files["site.yml"] = g.sometimes(4, grouping) + g.sometimes(6, once) + g.play() + g.play()
	if g.oneIn(3) {
		g.files["more.yml"] = g.play()
		g.files["site.yml"] += "- " + g.mapping("import_playbook: more.yml", g.sometimes(2, "vars: "+g.vars("import_playbook"))) + "\n"
	}
	return project
}

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) sometimes(oneIn int, text string) string {
	if g.oneIn(oneIn) {
		return text
	}
	return ""
}

func (g *generator) unique(prefix string) string {
	g.serial++
	return fmt.Sprint(prefix, g.serial)
}

// mapping writes the members that are not empty between braces.
func (*generator) mapping(members ...string) string {
	return "{" + strings.Join(slices.DeleteFunc(members, func(member string) bool { return member == "" }), ", ") + "}"
}

// definitions returns some members of a map of variables, which are JSON too. A value may use an earlier variable.
func (g *generator) definitions(place string) (members []string) {
	label := g.unique(place)
	for i, name := range variables {
		switch {
		case !g.oneIn(2 + i):
		case i > 0 && g.oneIn(5):
			members = append(members, fmt.Sprintf(`"%s": "%s({{ %s | default('') }})"`, name, label, g.pick(variables[:i]...)))
		default:
			members = append(members, fmt.Sprintf(`"%s": "%s"`, name, label))
		}
	}
	if g.oneIn(4) {
		members = append(members, fmt.Sprintf(`"vmap": {"last": "%s", "all": {"%[1]s": 1}}`, label))
	}
	return members
}

func (g *generator) vars(place string) string { return g.mapping(g.definitions(place)...) }

// varsFile writes variables under a name without a suffix: as a file, or as a folder of them.
func (g *generator) varsFile(name, place string) {
	if !g.oneIn(4) {
		g.files[name+g.pick(".yml", ".yml", ".yaml", ".json", "")] = g.vars(place) + "\n"
		return
	}
	for _, part := range []string{"10.yml", "9.yml", "a/z.yaml", "b"} {
		if g.oneIn(2) {
			g.files[path.Join(name, part)] = g.vars(place) + "\n"
		}
	}
}

func (g *generator) play() string {
	var b strings.Builder
	fmt.Fprintf(&b, "- hosts: %s\n  vars: %s\n", g.pattern(), g.vars("play"))
	if g.oneIn(2) {
		fmt.Fprintf(&b, "  vars_files: [%s, \"{{ playbook_dir }}/%s\"]\n", g.newVars("", "vars_files"), g.newVars("", "vars_files"))
	}
	b.WriteString("  roles:\n")
	for range 1 + g.IntN(2) {
		fmt.Fprintf(&b, "    - %s\n", g.roleCall(0))
	}
	for _, section := range []string{"post_tasks", "pre_tasks", "tasks"} {
		if section == "tasks" || g.oneIn(3) {
			fmt.Fprintf(&b, "  %s:\n    - %s\n", section, strings.Join(g.tasks(position{}), "\n    - "))
		}
	}
	return b.String()
}

// newVars writes a vars file below a role or the root, and returns its path from there.
func (g *generator) newVars(dir, place string) string {
	name := g.unique("vars/file") + ".yml"
	g.files[path.Join(dir, name)] = g.vars(place) + "\n"
	return name
}

// roleCall is an item of roles or of dependencies, for a role from the first on.
func (g *generator) roleCall(first int) string {
	name := fmt.Sprint("r", first+g.IntN(roleCount-first))
	if g.oneIn(3) {
		return name
	}
	parameters := g.sometimes(2, strings.Join(g.definitions("parameter"), ", "))
	return g.mapping("role: "+name, parameters, g.sometimes(3, "vars: "+g.vars("call")), g.when())
}

// role writes a role. It calls only later ones.
func (g *generator) role(index int) {
	name := fmt.Sprint("r", index)
	at := position{dir: "roles/" + name, firstRole: index + 1, depth: 1}
	g.varsFile(at.dir+"/defaults/main", name+"defaults")
	if g.oneIn(2) {
		g.varsFile(at.dir+"/vars/main", name+"vars")
	}
	g.files[at.dir+"/defaults/other.yml"], g.files[at.dir+"/vars/other.yml"] = g.vars(name+"defaults_from")+"\n", g.vars(name+"vars_from")+"\n"
	dependencies := ""
	if at.firstRole < roleCount && g.oneIn(2) {
		dependencies = "dependencies: [" + g.roleCall(at.firstRole) + "]"
	}
	g.files[at.dir+"/meta/main.yml"] = g.mapping(dependencies, g.sometimes(4, "allow_duplicates: true")) + "\n"
	g.files[at.dir+"/tasks/main.yml"] = taskFile(g.tasks(at))
	at.depth++
	g.files[at.dir+"/tasks/other.yml"] = taskFile(g.tasks(at))
}

func taskFile(tasks []string) string { return "- " + strings.Join(tasks, "\n- ") + "\n" }

// position is where tasks stand.
type position struct {
	// dir is the role's folder, or "".
	dir              string
	firstRole, depth int
}

// tasks returns some tasks, of which one writes a file.
func (g *generator) tasks(at position) []string {
	var tasks []string
	for range g.IntN(3) {
		tasks = append(tasks, g.task(at))
	}
	return slices.Insert(tasks, max(g.IntN(len(tasks)+1), g.IntN(len(tasks)+1)), g.write(at)...)
}

func (g *generator) task(at position) string {
	inner := at
	inner.depth++
	switch kind := g.IntN(12); {
	case kind < 2 && at.depth < 2 && at.firstRole < roleCount:
		module := g.pick("include_role", "import_role")
		call := g.mapping(fmt.Sprint("name: r", at.firstRole+g.IntN(roleCount-at.firstRole)), g.sometimes(3, "public: "+g.pick("true", "false")),
			g.sometimes(4, g.pick("tasks_from", "vars_from", "defaults_from")+": other"), g.sometimes(5, "allow_duplicates: false"))
		return g.mapping(module+": "+call, g.sometimes(2, "vars: "+g.vars(module)), g.when())
	case kind < 4 && at.depth < 2:
		name, module := g.unique("part")+".yml", g.pick("include_tasks", "import_tasks")
		if at.dir == "" {
			name = "tasks/" + name
			g.files[name] = taskFile(g.tasks(inner))
		} else {
			g.files[path.Join(at.dir, "tasks", name)] = taskFile(g.tasks(inner))
		}
		loop := ""
		if module == "include_tasks" {
			loop = g.sometimes(3, "loop: [p, q], loop_control: {loop_var: outer}")
			if g.oneIn(4) {
				name = g.mapping("file: "+name, "apply: {vars: "+g.vars("apply")+"}")
			}
		}
		return g.mapping(module+": "+name, g.sometimes(2, "vars: "+g.vars(module)), loop, g.when())
	case kind < 5 && at.depth < 2:
		return g.mapping(g.pick("block: [", "block: [{set_fact: {unused: 1}}], always: [")+strings.Join(g.tasks(inner), ", ")+"]", "vars: "+g.vars("block"), g.when())
	case kind < 7:
		return g.mapping(g.includeVars(at), g.when())
	case kind == 11 && g.oneIn(2):
		return `{meta: end_host, when: "'` + g.pick(groups...) + `' in group_names"}`
	case kind == 10:
		return g.mapping(g.pick(`set_fact: "va={{ inventory_hostname }} vb='a b'"`, `set_fact: {"v{{ item }}": "{{ item }}"}, loop: [c, d]`))
	case kind < 8:
		return g.mapping(fmt.Sprintf(`set_fact: {%s: "{{ %[1]s | default('') }}+{{ item }}"}`, g.pick(variables...)), "loop: ["+g.unique("x")+", "+g.unique("x")+"]", g.when())
	}
	facts := append(g.definitions("set_fact"), "unused: 1")
	return g.mapping("set_fact: "+g.mapping(facts...), g.sometimes(4, "vars: "+g.vars("fact_task")), g.when())
}

func (g *generator) includeVars(at position) string {
	if g.oneIn(6) {
		folder := g.unique("folder")
		g.files[path.Join(at.dir, "vars", folder, "b.yml")], g.files[path.Join(at.dir, "vars", folder, "a.json")] = g.vars("dir"), g.vars("dir")
		if at.dir == "" {
			folder = `"{{ playbook_dir }}/vars/` + folder + `"`
		}
		return "include_vars: {dir: " + folder + "}"
	}
	name := g.newVars(at.dir, "include_vars")
	if g.oneIn(6) {
		return `include_vars: "{{ item }}", loop: [` + name + ", " + g.newVars(at.dir, "include_vars") + "]"
	}
	return "include_vars: " + g.pick(name, path.Base(name), "{file: "+name+"}", "{file: "+name+", name: named}", `"{{ item }}", with_first_found: [absent.yml, `+name+"]")
}

func (g *generator) when() string {
	group := g.pick(groups...)
	return g.sometimes(4, `when: "`+g.pick(
		"'"+group+"' in group_names", "inventory_hostname not in groups['"+group+"']", "inventory_hostname == groups.all[0]", "inventory_hostname != 'node2'",
		g.pick(variables...)+" is defined", g.pick(variables...)+" | default('') is search('[13579]')",
	)+`"`)
}

// write returns a task that installs a template, and perhaps one that edits the result. The variable root is empty for
// kubevet, and a folder of the host's own for Ansible.
func (g *generator) write(at position) []string {
	name := g.unique("kubelet")
	var text strings.Builder
	text.WriteString("KUBELET_EXTRA_ARGS=\"--v=2\"\n")
	for _, variable := range variables {
		fmt.Fprintf(&text, "%s={{ %[1]s | default('-') }}\n", variable)
	}
	text.WriteString("vmap={{ vmap | default({}) | to_json(sort_keys=true) }}\nitem={{ outer | default('-') }}{{ item | default('-') | to_json }}\n")
	group := g.pick(orderedGroups...)
	g.files[path.Join(at.dir, "templates/part.j2")], g.files[path.Join(at.dir, "files/part.txt")] = at.dir+" {{ va | default('-') }}\n", at.dir+" {{ text }}\n\n"
	last := g.sometimes(2, g.pick(
		"typed={{ typed | default('-') | to_json }}", "{{ group_names | join(',') }}", "{{ groups['"+group+"'] | join(',') }}", "{{ groups.all | sort | join(',') }}",
		"{{ ansible_play_hosts_all | sort | join(',') }}", "{{ named | default({}) | to_json(sort_keys=true) }}", "{{ vars['vb'] is defined }}",
		"{{ lookup('template', 'part.j2') }}", "{{ lookup('template', 'part.j2', template_vars={'va': 'given'}) }}", "{% include 'part.j2' %}\n", "{{ lookup('file', 'part.txt') }}",
		"{{ inventory_hostname }} {{ inventory_hostname_short }}", "{{ role_name | default('-') }}", "{{ hostvars[groups.all[0]].va | default('-') }}",
		"{% for host in groups."+group+" %}{{ hostvars[host]['vb'] | default('-') }} {% endfor %}", "{{ hostvars[inventory_hostname].vc | default('-') }}",
		"{{ groups.all | sort | map('extract', hostvars, 'va') | select('defined') | join(',') }}", "{{ lookup('vars', 'vb', default='-') }}",
	)+"\n")
	g.files[path.Join(at.dir, "templates", name+".j2")] = text.String() + last
	dest := `"{{ root }}/etc/` + name + `"`
	if g.edits > 0 && at.dir == "" && at.depth == 0 && g.oneIn(2) {
		g.edits--
		return []string{"{template: {src: " + name + ".j2, dest: " + dest + "}}", g.edit(dest)}
	}
	loop := g.sometimes(5, g.pick(
		"loop: [a, b]", "with_items: [[a], b]", `loop: "{{ group_names }}"`, "with_dict: {a: 1, b: 2}", "with_nested: [[a, b], [c]]", "with_together: [[a, b], [c]]",
		"with_indexed_items: [a, b]", "with_subelements: [[{k: [a, b]}], k]",
	))
	if loop != "" {
		dest = `"{{ root }}/etc/` + name + `.{{ item | to_json | md5 }}"`
	}
	return []string{g.mapping("template: {src: "+name+".j2, dest: "+dest+"}", g.sometimes(3, "vars: "+g.vars("task")), loop, g.when())}
}

func (g *generator) edit(dest string) string {
	value := "{{ " + g.pick(variables...) + " | default('-') }}"
	return g.mapping(fmt.Sprintf(g.pick(
		`lineinfile: {path: %s, regexp: '^va=', line: "va=edited %s"}`,
		`lineinfile: {path: %s, insertafter: '^vb=', line: "added=%s"}`,
		`lineinfile: {path: %s, regexp: '^(KUBELET_EXTRA_ARGS=.*)"$', line: "\\1 --node-labels=a=%s\"", backrefs: true}`,
		`blockinfile: {path: %s, insertbefore: '^vmap', block: "added=%s\n"}`,
		`replace: {path: %s, regexp: '^(v[cd])=.*', replace: "\\1=edited %s"}`,
	), dest, value), g.when())
}
