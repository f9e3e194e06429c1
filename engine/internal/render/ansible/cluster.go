package ansible

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/memo"
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/render/ansible/inventory"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// cluster is an inventory, or the project's own values if it has none.
type cluster struct {
	*project
	name, path string
	inventory  *inventory.Inventory
	// knowsHosts says that the inventory lists its hosts, as opposed to one that is generated or left out.
	knowsHosts bool
	sources    []inventorySource
	// folders are those whose group_vars and host_vars apply in every play, weakest first.
	folders []string
	// groupVars and hostVars hold what the inventory itself writes.
	groupVars map[*inventory.Group]variables
	hostVars  map[*inventory.Host]variables
	// offered holds all the definitions for its groups and hosts, by name.
	offered map[string][]*definition
	// possible are the groups, perhaps with holes, that a host may join as the playbook runs.
	possible []string
	// local is the machine that runs Ansible, which plays may name although no inventory does.
	local *inventory.Host
	// kubespray is nil unless the inventory is for its roles, and they are not in the tree.
	kubespray *absentKubespray
	// aside says that it is a sample beside a real inventory.
	aside bool

	census *census
	terms  memo.Map[*task, []string]
}

// findClusters makes a cluster of each inventory, and of each folder of group_vars that has none.
func (p *project) findClusters() {
	sources := slices.DeleteFunc(slices.Clone(p.inventories), func(s inventorySource) bool { return p.isSample(s.path) || p.borrowed[s.path] })
	for _, group := range p.groupSources(sources) {
		p.clusters = append(p.clusters, p.newCluster(group[0].path, group[0].owner, group))
	}
	var shared []string
	for _, home := range p.homes {
		files := slices.Concat(template.Below(p.tree, path.Join(home, "group_vars")), template.Below(p.tree, path.Join(home, "host_vars")))
		switch holds := func(other string) bool { return other != home && contains(home, other) }; {
		case slices.ContainsFunc(sources, func(s inventorySource) bool { return s.owner == home }), p.isSample(files[0]), p.borrowed[files[0]]:
		case p.hasPlaybooks(home):
		case slices.ContainsFunc(sources, func(s inventorySource) bool { return holds(s.owner) }), slices.ContainsFunc(p.homes, holds):
			shared = append(shared, home)
		default:
			p.clusters = append(p.clusters, p.newCluster(files[0], home, nil))
		}
	}
	if len(p.clusters) == 0 {
		p.clusters = append(p.clusters, p.newCluster("", "", nil))
	}
	for _, c := range p.clusters {
		c.folders = slices.Concat(slices.DeleteFunc(slices.Clone(shared), func(home string) bool { return c.path != "" && !contains(home, c.path) }), c.folders)
		c.findOffered()
	}
	p.dropUnrelated()
	hasReal := slices.ContainsFunc(p.clusters, func(c *cluster) bool { return !c.isExample() })
	for _, c := range p.clusters {
		c.aside = hasReal && c.isExample()
	}
	if only := p.clusters[0]; len(p.clusters) == 1 && !only.knowsHosts && (only.path == "" || only.folders[len(only.folders)-1] == p.dir) {
		only.name = ""
	}
}

func (p *project) hasPlaybooks(dir string) bool {
	return slices.ContainsFunc(p.playbooks, func(f file) bool { return f.owner == dir })
}

// groupSources sorts the files into inventories. Each file with hosts is one, together with those beside it that have
// none. The files of a folder that ansible.cfg names are one.
func (p *project) groupSources(sources []inventorySource) (groups [][]inventorySource) {
	done := map[string]bool{}
	for _, s := range sources {
		beside := slices.DeleteFunc(slices.Clone(sources), func(other inventorySource) bool { return other.owner != s.owner })
		switch {
		case done[s.owner]:
		case slices.Contains(p.settings.inventories, s.owner) || !slices.ContainsFunc(beside, func(other inventorySource) bool { return other.hasHosts }):
			groups, done[s.owner] = append(groups, beside), true
		case s.hasHosts:
			groups = append(groups, append([]inventorySource{s}, slices.DeleteFunc(beside, func(other inventorySource) bool { return other.hasHosts })...))
		}
	}
	return groups
}

func (p *project) newCluster(name, home string, sources []inventorySource) *cluster {
	c := &cluster{
		project: p, name: p.clusterName(name, home, len(sources) > 0), path: name, inventory: inventory.New(), sources: sources,
		groupVars: map[*inventory.Group]variables{}, hostVars: map[*inventory.Host]variables{}, offered: map[string][]*definition{},
		local: &inventory.Host{Name: source.Plain("localhost")},
	}
	if home != "" {
		c.folders = []string{home}
	}
	for _, s := range sources {
		// What is wrong with it has been noted.
		_ = s.addTo(c.inventory)
	}
	c.knowsHosts = len(c.inventory.Hosts) > 0 && !slices.ContainsFunc(sources, func(s inventorySource) bool { return !s.complete })
	for _, name := range slices.Sorted(maps.Keys(p.added)) {
		if c.inventory.Group(name) == nil && c.inventory.AddChild(inventory.All, name) {
			c.inventory.Group(name).Vars = p.added[name]
		}
	}
	for _, group := range c.inventory.Groups {
		c.groupVars[group] = c.inline(group.Name, group.Vars)
	}
	for _, host := range c.inventory.Hosts {
		c.hostVars[host] = c.inline(host.Name.String(), host.Vars)
	}
	c.census = &census{cluster: c}
	return c
}

// clusterName names an inventory by its file or, if that has the usual name, by its folder.
func (p *project) clusterName(name, home string, isFile bool) string {
	switch folder := path.Base(home); {
	case isFile && !hasUsualName(name) && !slices.Contains(p.settings.inventories, home):
		return stem(name)
	case isFile && (home == p.dir && len(p.playbooks)+len(p.roles) > 0 || home == "." || strings.HasPrefix(folder, "inventor")):
		return name
	default:
		return folder
	}
}

// inline returns the variables that the inventory writes for a group or a host.
func (c *cluster) inline(subject string, entries []yaml.Entry) variables {
	all := newVariables(file{}, entries)
	if c.settings.mergesMaps {
		// A host or a group may be written in several places.
		merged := map[string]*yaml.Node{}
		for _, entry := range entries {
			name := entry.Key.String()
			if merged[name].Is(yaml.Map) && entry.Value.Is(yaml.Map) {
				entry.Value = yaml.Merge(merged[name], entry.Value)
			}
			merged[name], all[name].node = entry.Value, entry.Value
		}
	}
	for name, d := range all {
		d.file, d.subject = c.files[cmp.Or(d.key.Span().File, &source.File{Path: c.path}).Path], subject
		c.offered[name] = append(c.offered[name], d)
	}
	c.define(all)
	return all
}

// isExample reports whether it only shows how to write an inventory.
func (c *cluster) isExample() bool {
	return signs.IsExample(strings.TrimPrefix(c.path, c.dir+"/")) || len(c.sources) > 0 && c.sources[0].isSample(c.dir)
}

// has reports whether the inventory has a group or a host.
func (c *cluster) has(name string) bool {
	return c.inventory.Group(name) != nil || c.inventory.Host(name) != nil
}

// findOffered adds the definitions in its group_vars and host_vars, but for those of other inventories' groups and hosts.
func (c *cluster) findOffered() {
	for _, home := range c.homes {
		if !slices.Contains(c.folders, home) && !c.hasPlaybooks(home) {
			continue
		}
		for _, folder := range []string{"group_vars", "host_vars"} {
			for _, name := range template.Below(c.tree, path.Join(home, folder)) {
				f := c.files[name]
				if f.part != groupVars {
					continue
				}
				of, _ := subject(f)
				if c.has(of) || !slices.ContainsFunc(c.clusters, func(other *cluster) bool { return other.has(of) }) {
					for variable, d := range c.variablesIn(name) {
						c.offered[variable] = append(c.offered[variable], d)
					}
				}
			}
		}
	}
}

// ownFiles lists the files that hold its hosts and values, and no other cluster's.
func (c *cluster) ownFiles() (names []string) {
	for _, s := range c.sources {
		names = append(names, s.path)
	}
	if len(c.folders) == 0 {
		return names
	}
	home := c.folders[len(c.folders)-1]
	if !slices.ContainsFunc(c.clusters, func(other *cluster) bool {
		return other != c && (slices.Contains(other.folders, home) || c.hasPlaybooks(home))
	}) {
		names = slices.Concat(names, template.Below(c.tree, path.Join(home, "group_vars")), template.Below(c.tree, path.Join(home, "host_vars")))
	}
	return names
}
