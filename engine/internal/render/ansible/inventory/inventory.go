// Package inventory reads Ansible's static inventories: their hosts, their groups, and the variables that are written in them.
package inventory

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// The groups that every inventory has.
const (
	All       = "all"
	Ungrouped = "ungrouped"
)

// Host is a machine.
type Host struct {
	Name source.Text
	// Vars are those that the inventory writes beside it, weakest first.
	Vars []yaml.Entry
	// parents are the groups that list it.
	parents []*Group
}

// Group is a set of hosts and of other groups.
type Group struct {
	Name string
	// Vars are those that the inventory writes for it, weakest first.
	Vars []yaml.Entry

	hosts             []*Host
	children, parents []*Group
	priority          int
}

// Inventory is the hosts and groups of one or more files. Its methods that only read are safe for concurrent use.
type Inventory struct {
	Hosts  []*Host
	Groups []*Group
	hosts  map[string]*Host
	groups map[string]*Group
}

// New returns an inventory without hosts.
func New() *Inventory {
	inv := &Inventory{hosts: map[string]*Host{}, groups: map[string]*Group{}}
	inv.group(All)
	inv.group(Ungrouped)
	return inv
}

// Group returns the group of a name, or nil.
func (inv *Inventory) Group(name string) *Group { return inv.groups[name] }

// Host returns the host of a name, or nil.
func (inv *Inventory) Host(name string) *Host { return inv.hosts[name] }

func (inv *Inventory) group(name string) *Group {
	if inv.groups[name] == nil {
		inv.groups[name] = &Group{Name: name, priority: 1}
		inv.Groups = append(inv.Groups, inv.groups[name])
	}
	return inv.groups[name]
}

func (inv *Inventory) host(name source.Text) *Host {
	if inv.hosts[name.String()] == nil {
		inv.hosts[name.String()] = &Host{Name: name}
		inv.Hosts = append(inv.Hosts, inv.hosts[name.String()])
	}
	return inv.hosts[name.String()]
}

// Add puts a host into a group, as group_by does.
func (inv *Inventory) Add(host *Host, group string) {
	if g := inv.group(group); group != Ungrouped && !slices.Contains(host.parents, g) {
		g.hosts, host.parents = append(g.hosts, host), append(host.parents, g)
	}
}

// AddChild makes one group a part of another, and reports false if it would then hold itself.
func (inv *Inventory) AddChild(parent, child string) bool {
	p, c := inv.group(parent), inv.group(child)
	if child == All || slices.Contains(reach([]*Group{p}, parentsOf), c) {
		return false
	}
	if !slices.Contains(c.parents, p) {
		p.children, c.parents = append(p.children, c), append(c.parents, p)
	}
	return true
}

func (g *Group) set(variable yaml.Entry) {
	if variable.Key.String() != "ansible_group_priority" {
		g.Vars = append(g.Vars, variable)
	} else if priority, err := strconv.Atoi(variable.Value.String()); err == nil {
		g.priority = priority
	}
}

func parentsOf(g *Group) []*Group { return g.parents }

// reach returns some groups and all those that they lead to, breadth first.
func reach(from []*Group, next func(*Group) []*Group) []*Group {
	var all []*Group
	seen := map[*Group]bool{}
	for queue := slices.Clone(from); len(queue) > 0; queue = queue[1:] {
		if g := queue[0]; !seen[g] {
			seen[g], all, queue = true, append(all, g), append(queue, next(g)...)
		}
	}
	return all
}

// GroupsOf returns the groups of a host other than all, weakest first.
func (inv *Inventory) GroupsOf(host *Host) []*Group {
	if inv.isUngrouped(host) {
		return []*Group{inv.groups[Ungrouped]}
	}
	return inv.Above(host.parents...)
}

func (inv *Inventory) isUngrouped(host *Host) bool {
	return inv.hosts[host.Name.String()] == host && !slices.ContainsFunc(host.parents, func(g *Group) bool { return g.Name != All })
}

// Above returns some groups and those that hold them, other than all. They are in the order in which their variables
// apply: parents before their children, then by priority, then by name.
func (inv *Inventory) Above(groups ...*Group) []*Group {
	groups = slices.DeleteFunc(reach(groups, parentsOf), func(g *Group) bool { return g.Name == All })
	depths := map[*Group]int{inv.groups[All]: -1}
	var depth func(g *Group) int
	depth = func(g *Group) int {
		if _, known := depths[g]; !known {
			depths[g] = 0
			for _, parent := range g.parents {
				depths[g] = max(depths[g], depth(parent)+1)
			}
		}
		return depths[g]
	}
	slices.SortFunc(groups, func(a, b *Group) int {
		return cmp.Or(cmp.Compare(depth(a), depth(b)), cmp.Compare(a.priority, b.priority), cmp.Compare(a.Name, b.Name))
	})
	return groups
}

// Members returns the hosts of a group and of those in it, in Ansible's order.
func (inv *Inventory) Members(group *Group) (hosts []*Host) {
	if group.Name == Ungrouped {
		return slices.DeleteFunc(slices.Clone(inv.Hosts), func(host *Host) bool { return !inv.isUngrouped(host) })
	}
	seen := map[*Host]bool{}
	for _, g := range reach([]*Group{group}, inv.childrenOf) {
		own := g.hosts
		if g.Name == Ungrouped {
			own = inv.Members(g)
		}
		for _, host := range own {
			if !seen[host] {
				seen[host], hosts = true, append(hosts, host)
			}
		}
	}
	return hosts
}

// childrenOf returns the groups in a group. Each that no other holds is in all.
func (inv *Inventory) childrenOf(g *Group) []*Group {
	if g.Name != All {
		return g.children
	}
	orphans := slices.DeleteFunc(slices.Clone(inv.Groups[2:]), func(other *Group) bool { return len(other.parents) > 0 })
	return slices.Concat(inv.Groups[1:2], g.children, orphans)
}
