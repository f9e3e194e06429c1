package ansible

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/parallel"
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/ansible/inventory"
)

// host is a member of an inventory, or the stand-in, with what has been asked about it. It is not safe for concurrent use.
type host struct {
	*cluster
	// member is nil for the stand-in.
	member *inventory.Host
	// skipped are the plays that the stand-in does not get.
	skipped map[*play]bool
	// asked holds the variables that were looked for in the inventory, and named says that its name was read.
	asked map[string]bool
	named bool
	// stated holds the repository's own values of version variables.
	stated map[statedKey]source.Text
}

func (c *cluster) newHost(member *inventory.Host) *host {
	return &host{cluster: c, member: member, asked: map[string]bool{}, stated: map[statedKey]source.Text{}}
}

// isIn reports whether a play runs on the host. The stand-in gets every play of an inventory whose hosts are not
// known. If there is no such inventory, it gets those that have no host in any.
func (h *host) isIn(pl *play) bool {
	if h.member != nil {
		return h.census.audienceOf(pl).has[h.member]
	}
	if h.skipped[pl] {
		return false
	}
	return !h.knowsHosts || !slices.ContainsFunc(h.clusters, func(c *cluster) bool {
		return (!c.aside || c == h.cluster) && (!c.knowsHosts || len(c.census.audienceOf(pl).hosts) > 0)
	})
}

// class is the hosts that an evaluation cannot tell apart, with its result for the first of them.
type class[T any] struct {
	members []*inventory.Host
	result  T
}

// classify evaluates something for some hosts, but only once for those that have the same answers to what it asks.
func classify[T any](c *cluster, members []*inventory.Host, evaluate func(*host) T) (classes []class[T]) {
	type outcome struct {
		class[T]
		others [][]*inventory.Host
	}
	for pending := partition(members, c.standing); len(pending) > 0; {
		outcomes := parallel.Map(pending, func(alike []*inventory.Host) outcome {
			h := c.newHost(alike[0])
			result := evaluate(h)
			parts := partition(alike, h.answersOf)
			return outcome{class[T]{parts[0], result}, parts[1:]}
		})
		pending = nil
		for _, o := range outcomes {
			classes, pending = append(classes, o.class), append(pending, o.others...)
		}
	}
	return classes
}

// partition groups the hosts that have the same key, in order.
func partition(members []*inventory.Host, key func(*inventory.Host) string) (parts [][]*inventory.Host) {
	if len(members) == 1 {
		return [][]*inventory.Host{members}
	}
	at := map[string]int{}
	for _, member := range members {
		k := key(member)
		if _, found := at[k]; !found {
			at[k], parts = len(parts), append(parts, nil)
		}
		parts[at[k]] = append(parts[at[k]], member)
	}
	return parts
}

// standing is equal for hosts that are in the same groups and plays.
func (c *cluster) standing(member *inventory.Host) string {
	var key []byte
	for _, group := range c.census.groupsOf(member) {
		key = append(append(key, group.Name...), '\n')
	}
	for _, b := range c.books {
		for _, pl := range b.plays {
			if pl.written != nil {
				key = strconv.AppendBool(key, c.census.audienceOf(pl).has[member])
			}
		}
	}
	return string(key)
}

// answersOf is equal for hosts that take what the host has been asked from the same places.
func (h *host) answersOf(member *inventory.Host) string {
	if h.named {
		return member.Name.String()
	}
	var places []string
	for _, layer := range h.ownLayers(member, h.homes) {
		for name, d := range layer {
			if h.asked[name] {
				places = append(places, d.file.path+":"+strconv.Itoa(d.key.Span().Start))
			}
		}
	}
	slices.Sort(places)
	return strings.Join(places, "\n")
}
