package ansible_test

import (
	"fmt"
	"path"
	"strings"
)

var (
	// A group may have the earlier ones as children.
	groups = []string{"web", "db", "edge", "core", "area"}
	// orderedGroups have at most one grandchild. The order of any other's hosts changes from one run of Ansible to the next.
	orderedGroups = groups[:3]
	// hostLines are the hosts as an inventory writes them.
	hostLines = []string{"node[1:2]", "node3", "cp-[a:b].example", "node2"}
	hostNames = []string{"node1", "node2", "node3", "cp-a.example", "solo"}
)

// inventories writes an inventory, the variables beside it and beside the playbook, and perhaps another inventory whose
// values must stay out. It returns the path of the first.
func (g *generator) inventories() string {
	name := g.pick("inventory/prod/hosts.ini", "inventories/prod/hosts", "inventory/prod/hosts.yml", "inventory/hosts.yaml", "inventory.ini", "inventory.yml")
	if strings.Contains(path.Ext(name), "y") {
		g.files[name] = g.yamlInventory()
	} else {
		g.files[name] = g.iniInventory()
	}
	dir := path.Dir(name)
	g.groupAndHostVars(".", "playbook")
	if dir != "." {
		g.groupAndHostVars(dir, "inventory")
	}
	if path.Base(dir) == "prod" {
		other := path.Join(path.Dir(dir), "lab")
		g.files[other+"/hosts.ini"] = "[web]\nlab1\n[db]\nlab2\n[edge]\n[core]\n[area]\n"
		g.groupAndHostVars(other, "lab")
	}
	return name
}

func (g *generator) groupAndHostVars(dir, place string) {
	for _, group := range append([]string{"all", "ungrouped"}, groups...) {
		if g.oneIn(3) {
			g.varsFile(path.Join(dir, "group_vars", group), place+"_"+group)
		}
	}
	for _, host := range hostNames {
		if g.oneIn(6) {
			g.varsFile(path.Join(dir, "host_vars", host), place+"_host")
		}
	}
}

// members returns the host lines and the children of a group.
func (g *generator) members(index int) (hosts, children []string) {
	for _, line := range hostLines {
		if g.oneIn(2 + index) {
			hosts = append(hosts, line)
		}
	}
	for _, child := range groups[:index] {
		if g.oneIn(3) {
			children = append(children, child)
		}
	}
	return hosts, children
}

func (g *generator) iniInventory() string {
	settings := func(place, separator string) (text string) {
		label := g.unique(place)
		for i, name := range variables {
			text += g.sometimes(3+i, separator+name+"="+g.pick(label, `"`+label+` x"`, "'"+label+"'"))
		}
		return text + g.sometimes(3, separator+"typed="+g.pick("False", "false", "yes", "5", `"5"`, "1.10", "010", "[1,2]", `"['a', 'b']"`, "None", "7 # seven", "a#b", "a;b", ""))
	}
	sections := []string{"[all:vars]" + settings("ini_all", "\n")}
	for i, group := range groups {
		hosts, children := g.members(i)
		lines := []string{"[" + group + "]"}
		for _, host := range hosts {
			lines = append(lines, host+g.sometimes(5, ":2222")+g.sometimes(3, settings("ini_host", " ")))
		}
		sections = append(sections, strings.Join(lines, "\n"), g.sometimes(2, "["+group+":vars]"+settings("ini_"+group, "\n")+g.sometimes(3, "\nansible_group_priority="+g.pick("0", "2", "10"))))
		if len(children) > 0 {
			sections = append(sections, "["+group+":children]\n"+strings.Join(children, "\n"))
		}
	}
	g.Shuffle(len(sections), func(i, j int) { sections[i], sections[j] = sections[j], sections[i] })
	return "solo\n" + g.pick("node3", "node2") + settings("ini_host", " ") + "\n" + strings.Join(sections, "\n") + "\n"
}

func (g *generator) yamlInventory() string {
	var b strings.Builder
	fmt.Fprintf(&b, "all:\n  vars: %s\n  hosts:\n    solo:\n    %s: %s\n", g.vars("yaml_all"), g.pick("node3", "node2"), g.vars("yaml_host"))
	margin := g.sometimes(2, "    ")
	if margin != "" {
		b.WriteString("  children:\n")
	}
	for _, i := range g.Perm(len(groups)) {
		hosts, children := g.members(i)
		priority := g.sometimes(4, "ansible_group_priority: "+g.pick("0", "2", "10"))
		fmt.Fprintf(&b, "%s%s:\n%[1]s  vars: %[3]s\n%[1]s  hosts:\n", margin, groups[i], g.mapping(append(g.definitions("yaml_"+groups[i]), priority)...))
		for _, host := range hosts {
			fmt.Fprintf(&b, "%s    %s: %s\n", margin, host, g.sometimes(3, g.vars("yaml_host")))
		}
		if len(children) > 0 {
			fmt.Fprintf(&b, "%s  children:\n%[1]s    %s:\n", margin, strings.Join(children, ":\n    "+margin))
		}
	}
	return b.String()
}

// pattern returns the hosts of a play.
func (g *generator) pattern() string {
	a, b := g.pick(groups...), g.pick(groups...)
	return g.pick("all", "all", a, a, `"`+g.pick(
		a+":"+b, a+", "+b, "all:!"+a, a+":&"+b, "!"+a+":"+b, "node*", "*.example:"+a, `~node[13]`, "all[0]", "all[1:]", "web[0:1]", "ungrouped", "*", "node2,"+a,
	)+`"`, "["+a+", "+b+"]")
}
