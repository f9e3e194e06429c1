package ansible

import (
	"cmp"
	"path"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/render/ansible/inventory"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/jinja"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// progress is what the tasks have covered, on any host and in any variant.
type progress struct {
	rendered, variables marks[string]
	// strays are the templates that no task uses. Each cluster renders them with its own values.
	strays   marks[string]
	ruledOut marks[*task]
}

// Clusters returns a cluster for each inventory, and one more for each further version that its hosts have.
// The newest come first, so that the branches which no host takes are tried where the most has been removed.
func (p *project) Clusters() (all []template.Cluster) {
	p.recogniseKubespray()
	for _, c := range p.clusters {
		c.regroup()
	}
	if !p.hasComponent() && len(p.unchecked) == 0 && !slices.ContainsFunc(p.clusters, func(c *cluster) bool { return c.kubespray != nil || len(c.newHost(nil).roleVariables()) > 0 }) {
		return nil
	}
	for _, c := range p.clusters {
		for i, part := range c.byVersion() {
			nth := len(all)
			one := template.Cluster{Name: c.name, Path: c.path, Files: c.ownFiles(), Sample: c.aside}
			if len(part.versions) > 0 {
				one.Version, one.OtherVersions = part.versions[0], part.versions[1:]
			}
			one.Nodes = func(target catalog.Minor) []template.Node {
				p.coverage.Start(nth)
				return c.nodes(target, part.members)
			}
			if i == 0 || part.skipped != nil {
				one.Render = func(target catalog.Minor) template.Rendering { return c.renderRest(target, part.skipped) }
			}
			all = append(all, one)
		}
	}
	age := func(c template.Cluster) catalog.Minor {
		return -cmp.Or(catalog.MinorIn(c.Version.String()), catalog.Newest())
	}
	slices.SortStableFunc(all, func(a, b template.Cluster) int { return cmp.Compare(age(a), age(b)) })
	return all
}

// nodes evaluates the tasks of some hosts.
func (c *cluster) nodes(target catalog.Minor, members []*inventory.Host) (nodes []template.Node) {
	for _, class := range classify(c, members, func(h *host) *eval.Exploration { return eval.Begin(target, h.jobs()) }) {
		var names []string
		for _, member := range class.members {
			names = append(names, member.Name.String())
		}
		nodes = append(nodes, class.result.Node(names[0], names, &c.coverage).AfterSteps())
	}
	return nodes
}

// renderRest follows the tasks that no known host runs, and then checks alone what all the tasks leave out.
func (c *cluster) renderRest(target catalog.Minor, skipped map[*play]bool) template.Rendering {
	h := c.newHost(nil)
	h.skipped = skipped
	result := eval.Begin(target, h.jobs()).Branches(&c.coverage).AfterSteps()
	for i := range result.Variants {
		if variant := &result.Variants[i]; !c.knowsHosts && !slices.ContainsFunc(variant.Condition, c.asksMoreThanDuty) {
			variant.Condition = nil
		}
	}
	for _, jobs := range []func() []eval.Job{h.strays, h.looseFlags, h.roleVariables} {
		result.Add(eval.Begin(target, jobs()).Branches(&c.coverage))
	}
	result.Unchecked = append(result.Unchecked, c.unchecked...)
	return result
}

// contextOf returns a call with the variables that a file in a role, or beside a playbook, would see.
func (p *project) contextOf(owner string) *call { return cmp.Or(p.contexts[owner], p.contexts[""]) }

// strays returns a job for each template that no task was seen to use, unless the target rules its task out.
func (h *host) strays() (jobs []eval.Job) {
	for _, f := range h.templates {
		users := slices.DeleteFunc(slices.Clone(h.writers), func(t *task) bool { return !t.couldUse(f) })
		if h.progress.rendered.has(f.path) && !h.progress.strays.has(f.path) || slices.ContainsFunc(users, h.progress.ruledOut.has) {
			continue
		}
		h.progress.strays.add(f.path)
		jobs = append(jobs, eval.Job{Span: template.Whole(f.path), Language: h.language, Do: func(r *eval.Run) {
			v := h.newSession().view(h.contextOf(f.owner), nil)
			output := template.Output{ID: f.path, Name: jinja.InstalledName(f.path)}
			if len(users) > 0 || slices.ContainsFunc(h.writers, func(t *task) bool { return t.module == "template" && t.file.owner == f.owner }) {
				// Its role does install templates, so this one may be a leftover.
				installed := model.Atom{Subject: "a task", Relation: "installs", Object: path.Base(f.path)}
				r.Supposing(installed, func() { v.render(r, h.library.Perhaps(r, f.path), f.path, output) })
			} else {
				// Outside a role another program may render it. Only with Ansible's defaults does the indentation of a tag's own line move the next line.
				library := h.libraryFor(dialect{trim: true, stripLone: !slices.Contains(h.roles, f.owner)})
				v.render(r, library.Lone(r, f.path), f.path, output)
			}
		}})
	}
	return jobs
}
