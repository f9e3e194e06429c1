package ansible

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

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

// marks is a set that is safe for concurrent use.
type marks[T comparable] struct{ set sync.Map }

func (m *marks[T]) has(item T) bool {
	_, found := m.set.Load(item)
	return found
}

func (m *marks[T]) add(item T) {
	if !m.has(item) {
		m.set.Store(item, nil)
	}
}

// Clusters returns a cluster for each inventory, and one more for each further version that its hosts have.
// The newest come first, so that the branches which no host takes are tried where the most has been removed.
func (p *project) Clusters() (all []template.Cluster) {
	for _, c := range p.clusters {
		c.recogniseKubespray()
		c.regroup()
	}
	for _, c := range p.clusters {
		for i, part := range c.byVersion() {
			nth := len(all)
			one := template.Cluster{Name: c.name, Path: c.path, Files: c.ownFiles(), Version: part.version}
			one.Nodes = func(target catalog.Minor) []template.Node {
				p.coverage.Start(nth)
				return c.nodes(target, part.members)
			}
			if i == 0 {
				one.Render = c.renderRest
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
		node := class.result.Node(names[0], names, &c.coverage)
		explore := node.Explore
		node.Rendering, node.Explore = node.AfterSteps(), func() template.Rendering { return explore().AfterSteps() }
		nodes = append(nodes, node)
	}
	return nodes
}

// renderRest follows the tasks that no known host runs, and then checks alone what all the tasks leave out.
func (c *cluster) renderRest(target catalog.Minor) template.Rendering {
	h := c.newHost(nil)
	result := eval.Begin(target, h.jobs()).Branches(&c.coverage).AfterSteps()
	for _, jobs := range []func() []eval.Job{h.strays, h.looseFlags, h.roleVariables} {
		result.Add(eval.Begin(target, jobs()).Branches(&c.coverage))
	}
	result.Unchecked = append(result.Unchecked, c.unchecked...)
	return result
}

// jobs returns one for each task that writes a file on the host.
func (h *host) jobs() (jobs []eval.Job) {
	for _, t := range h.writers {
		if calls := h.callsOf(t); len(calls) > 0 {
			jobs = append(jobs, eval.Job{Span: t.span, Language: h.language, Do: func(r *eval.Run) { h.perform(r, calls) }})
		}
	}
	return append(jobs, h.kubesprayJobs()...)
}

// callsOf returns the calls of a task on the host. The stand-in does not repeat one that a known host has.
func (h *host) callsOf(t *task) []*call {
	served := h.served(t)
	return slices.DeleteFunc(slices.Clone(h.calls[t]), func(c *call) bool {
		return !h.isIn(c.play) || slices.ContainsFunc(served, func(other *call) bool { return other.context() == c.context() })
	})
}

// served returns, for the stand-in of an inventory with hosts, the calls of a task that some known host has.
func (h *host) served(t *task) []*call {
	if h.member != nil || !h.knowsHosts {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(h.calls[t]), func(c *call) bool { return h.isIn(c.play) })
}

// context is equal for calls around which the same variables are written.
func (c *call) context() string {
	var b strings.Builder
	for _, outer := range c.chain() {
		b.WriteString(rawText(outer.node.Get("vars")))
		b.WriteString(rawText(outer.node.Get("vars_files")))
		if len(outer.params) > 0 || outer.picked != "" || outer.isDynamic() && outer.node.Get("loop") != nil {
			b.WriteString(rawText(outer.node))
		}
	}
	return b.String()
}

// perform emits the files that the calls of one task write. A playbook does not repeat what another has done.
func (h *host) perform(r *eval.Run, calls []*call) {
	s, done := h.newSession(), map[string]*book{}
	t := calls[0].task
	r.Read(t.file.path)
	for _, c := range calls {
		context := c.context()
		if h.member == nil {
			context += strings.Join(h.termsOf(c.play), ",")
		}
		if done[context] != nil && done[context] != c.play.book {
			continue
		}
		e := &execution{session: s, writes: true}
		write := func(v *view) {
			done[context] = c.play.book
			w := writer{view: v, id: fmt.Sprintf("%s:%d#%d", t.file.path, t.span.Start, c.order)}
			if v.turn != nil {
				w.id += v.turn.key
			}
			w.when = template.Turn{Run: c.play.book.path, Order: c.order, Epoch: c.epoch, Unsure: e.unsure}
			if h.member == nil {
				// Its plays may be for different hosts.
				w.when.Unsure = true
			}
			w.write(r)
		}
		if len(h.served(t)) > 0 {
			r.Supposing(model.Atom{Subject: strings.Join(h.termsOf(c.play), ","), Relation: "has a host"}, func() { e.run(r, c, write) })
		} else {
			e.run(r, c, write)
		}
		if e.ruledOut {
			h.progress.ruledOut.add(t)
		}
	}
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
				v.render(r, h.library.Lone(r, f.path), f.path, output)
			}
		}})
	}
	return jobs
}
