package ansible

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/jinja"
)

// regroup puts the hosts into the groups that group_by gives them. A group counts from the start of every playbook.
func (c *cluster) regroup() {
	var tasks []*task
	calls := map[*task][]*call{}
	for _, b := range c.books {
		for _, grouper := range b.groupers {
			if calls[grouper.task] == nil {
				tasks = append(tasks, grouper.task)
			}
			calls[grouper.task] = append(calls[grouper.task], grouper)
		}
	}
	for _, t := range tasks {
		joined := false
		for _, class := range classify(c, c.inventory.Hosts, func(h *host) []joining { return h.joinings(calls[t]) }) {
			for _, j := range class.result {
				if !j.certain {
					c.possible = append(c.possible, j.group)
					continue
				}
				for _, parent := range j.parents {
					c.inventory.AddChild(parent, j.group)
				}
				for _, member := range class.members {
					c.inventory.Add(member, j.group)
				}
				joined = true
			}
		}
		if joined {
			c.census = &census{cluster: c}
		}
	}
	c.possible = slices.Compact(slices.Sorted(slices.Values(c.possible)))
}

// joining is a group that group_by puts a host into.
type joining struct {
	group   string
	parents []string
	certain bool
}

func (h *host) joinings(calls []*call) (all []joining) {
	first := slices.IndexFunc(calls, func(c *call) bool { return h.isIn(c.play) })
	if first < 0 {
		return nil
	}
	eval.Evaluate(jinja.Language(), func(r *eval.Run) {
		e := &execution{session: h.newSession()}
		e.run(r, calls[first], func(v *view) {
			key, parents := v.arg(r, "key"), v.arg(r, "parents")
			j := joining{group: strings.ReplaceAll(key.String(), " ", "-"), certain: key.Known() && !e.unsure}
			for _, parent := range append(slices.Clone(parents.Items()), parents) {
				if parent.Kind == eval.String {
					j.parents = append(j.parents, parent.String())
				}
			}
			all = append(all, j)
		})
	})
	return all
}
