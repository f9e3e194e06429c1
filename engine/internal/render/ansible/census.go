package ansible

import (
	"cmp"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/memo"
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/ansible/inventory"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/jinja"
)

// census remembers which hosts are in which groups and plays. It is replaced when a host joins a group.
type census struct {
	*cluster
	audiences memo.Map[*task, audience]
	groups    memo.Map[*inventory.Host, []*inventory.Group]
	names     memo.Map[*inventory.Group, []eval.Value]
	layers    memo.Map[layersKey, []variables]
}

// audience is the hosts of a play.
type audience struct {
	hosts []*inventory.Host
	has   map[*inventory.Host]bool
}

// termsOf returns a play's pattern of hosts. A play that is made up has none.
func (c *cluster) termsOf(pl *play) []string {
	if pl.written == nil {
		return nil
	}
	return c.terms.Get(pl.written, func() (terms []string) {
		eval.Evaluate(jinja.Language(), func(r *eval.Run) {
			// The pattern is evaluated before any host is picked.
			before := &call{task: pl.written, play: &play{book: &book{}, dir: pl.dir, vars: pl.vars}}
			pattern := c.newHost(nil).newSession().view(before, nil).value(r, pl.written.node.Get("hosts"))
			for _, part := range append(slices.Clone(pattern.Items()), pattern) {
				terms = append(terms, inventory.Terms(part.String())...)
			}
		})
		return terms
	})
}

func isLocal(term string) bool { return term == "localhost" || term == "127.0.0.1" }

func (c *census) audienceOf(pl *play) audience {
	return c.audiences.Get(pl.written, func() (a audience) {
		terms := c.termsOf(pl)
		if c.knowsHosts && !slices.ContainsFunc(terms, source.HasHole) {
			a.hosts = c.inventory.Match(terms)
			if slices.ContainsFunc(terms, func(term string) bool { return isLocal(term) && c.inventory.Host(term) == nil }) {
				a.hosts = append(a.hosts, c.local)
			}
		}
		a.has = setOf(a.hosts)
		return a
	})
}

func (c *census) groupsOf(member *inventory.Host) []*inventory.Group {
	return c.groups.Get(member, func() []*inventory.Group { return c.inventory.GroupsOf(member) })
}

// namesIn returns the names of a group's hosts. They must not be changed.
func (c *census) namesIn(group *inventory.Group) []eval.Value {
	return c.names.Get(group, func() []eval.Value { return namesOfHosts(c.inventory.Members(group)) })
}

func namesOfHosts(hosts []*inventory.Host) []eval.Value {
	names := make([]eval.Value, len(hosts))
	for i, member := range hosts {
		names[i] = eval.NewString(member.Name)
	}
	return names
}

// layersKey is a host in the plays of a folder, or the stand-in in one play.
type layersKey struct {
	member  *inventory.Host
	dir     string
	written *task
}

// layersOf returns the variables that the inventory gives a host in a play, strongest first. A nil host is the stand-in.
func (c *census) layersOf(member *inventory.Host, pl *play) []variables {
	key := layersKey{member: member, dir: pl.dir}
	if member == nil {
		key.written = pl.written
	}
	return c.layers.Get(key, func() (layers []variables) {
		homes := c.folders
		if !slices.Contains(homes, pl.dir) {
			homes = append(slices.Clip(homes), pl.dir)
		}
		all := c.inventory.Group(inventory.All)
		groups := c.groupsIn(member, pl)
		for _, group := range append([]*inventory.Group{all}, groups...) {
			layers = append(layers, c.groupVars[group])
		}
		for _, some := range [][]*inventory.Group{{all}, groups} {
			for _, home := range homes {
				for _, group := range some {
					layers = append(layers, c.variablesFor(home, "group_vars", group.Name)...)
				}
			}
		}
		if member != nil {
			layers = append(layers, c.ownLayers(member, homes)...)
		}
		slices.Reverse(layers)
		return slices.DeleteFunc(layers, func(layer variables) bool { return len(layer) == 0 })
	})
}

// groupsIn returns the groups of a host, weakest first. The stand-in is in those that the play names.
func (c *census) groupsIn(member *inventory.Host, pl *play) (groups []*inventory.Group) {
	if member != nil {
		return c.groupsOf(member)
	}
	// Of a play's several groups, it may be in any one.
	if named := inventory.Named(c.termsOf(pl)); len(named) == 1 {
		groups = append(groups, cmp.Or(c.inventory.Group(named[0]), &inventory.Group{Name: named[0]}))
	}
	return c.inventory.Above(groups...)
}

// ownLayers returns the variables that are written for one host, weakest first.
func (c *cluster) ownLayers(member *inventory.Host, homes []string) []variables {
	layers := []variables{c.hostVars[member]}
	for _, home := range homes {
		layers = append(layers, c.variablesFor(home, "host_vars", member.Name.String())...)
	}
	return layers
}

func (p *project) variablesFor(home, folder, name string) (layers []variables) {
	for _, found := range p.variableFiles(home, folder, name) {
		layers = append(layers, p.variablesIn(found))
	}
	return layers
}
