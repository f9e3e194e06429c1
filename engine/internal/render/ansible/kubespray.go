package ansible

import (
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/ansible/inventory"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/kubespray"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// recogniseKubespray notes whether the inventory is one for kubespray whose roles are not in the tree, and gives its
// hosts the groups that those roles would.
func (c *cluster) recogniseKubespray() {
	variables := kubespray.Variables()
	withDefaults := keep(variables, func(name string) bool {
		return slices.ContainsFunc(c.definitions[name], func(d *definition) bool { return d.file.part == defaultsFile })
	})
	hasGroup := func(name string) bool {
		return c.inventory.Group(name) != nil || slices.ContainsFunc(c.folders, func(home string) bool { return len(c.variableFiles(home, "group_vars", name)) > 0 })
	}
	c.isKubespray = len(withDefaults) < len(variables)/4 && kubespray.Recognises(func(name string) bool { return len(c.offered[name]) > 0 }, hasGroup)
	if !c.isKubespray {
		return
	}
	for _, member := range c.inventory.Hosts {
		for _, group := range kubespray.ImpliedGroups(groupNames(c.inventory.GroupsOf(member))) {
			c.inventory.Add(member, group)
		}
	}
	c.census = &census{cluster: c}
}

func groupNames(groups []*inventory.Group) (names []string) {
	for _, group := range groups {
		names = append(names, group.Name)
	}
	return names
}

// kubesprayJobs returns what kubespray's roles would write on the host.
func (h *host) kubesprayJobs() []eval.Job {
	if !h.isKubespray || h.member == h.local || h.member == nil && h.knowsHosts {
		return nil
	}
	return []eval.Job{{Span: template.Whole(h.path), Language: h.language, Do: func(r *eval.Run) {
		v := h.newSession().view(h.contextOf(""), nil)
		kubespray.Write(r, kubespray.Host{
			Machine: "kubespray:" + h.dir, Path: h.path,
			Variable: func(name string) eval.Value { return r.Lookup(v.scope, name, source.Span{}) },
			In: func(group string) bool {
				return h.member == nil || slices.Contains(groupNames(h.census.groupsOf(h.member)), group)
			},
		})
	}}}
}

// inKubespray looks among kubespray's defaults for a variable that one of the inventory's refers to.
func (v *view) inKubespray(w *walk) bool {
	value, known := kubespray.Default(w.name)
	return v.isKubespray && known && len(v.pending) > 1 && w.take(origin{node: yaml.NewString(source.Plain(value)), fixed: true})
}
