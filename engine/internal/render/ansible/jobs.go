package ansible

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// jobs returns one for each task that writes a file on the host.
func (h *host) jobs() (jobs []eval.Job) {
	for _, t := range h.writers {
		if calls := h.callsOf(t); len(calls) > 0 {
			sought := map[string]bool{}
			jobs = append(jobs, eval.Job{Span: t.span, Language: h.language, Do: func(r *eval.Run) { h.perform(r, calls, sought) }})
		}
	}
	return append(jobs, h.kubesprayJobs()...)
}

// callsOf returns the calls of a task on the host. The stand-in does not repeat one that a known host has.
func (h *host) callsOf(t *task) []*call {
	served := h.served(t)
	return keep(h.calls[t], func(c *call) bool {
		return h.isIn(c.play) && !slices.ContainsFunc(served, func(other *call) bool { return other.setting(nil) == c.setting(nil) })
	})
}

// served returns, for the stand-in of an inventory with hosts, the calls of a task that some known host has.
func (h *host) served(t *task) []*call {
	if h.member != nil || !h.knowsHosts {
		return nil
	}
	return keep(h.calls[t], func(c *call) bool { return !h.isIn(c.play) })
}

// setting is equal for calls around which the same values are written for some variables. With nil, all count.
func (c *call) setting(names map[string]bool) string {
	var parts []string
	for outer := c; outer != nil; outer = outer.parent {
		for _, layer := range []variables{outer.vars, outer.params} {
			for name, d := range layer {
				if names == nil || names[name] {
					parts = append(parts, name+"="+rawText(d.node))
				}
			}
		}
		if outer.module == playModule {
			parts = append(parts, rawText(outer.node.Get("vars_files")))
		} else if outer.isDynamic() {
			parts = append(parts, outer.picked+rawText(cmp.Or(outer.node.Get("loop"), outer.node.Get("with_items"))))
		}
	}
	slices.Sort(parts)
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
}

// conditions is equal for calls that run under the same conditions.
func (c *call) conditions() string {
	var all strings.Builder
	for outer := c; outer != nil; outer = outer.parent {
		all.WriteString(rawText(outer.node.Get("when")))
	}
	return all.String()
}

// attempt is a call that has been evaluated.
type attempt struct {
	*call
	ran bool
}

// repeats reports whether a call would only do again what another playbook's has done, or be skipped as an earlier one was.
func (s *session) repeats(c *call, earlier attempt) bool {
	switch sameBook := c.play.book == earlier.play.book; {
	case sameBook && (earlier.ran || s.setsBetween(earlier.call, c)), !earlier.ran && c.conditions() != earlier.conditions():
		return false
	case s.member == nil && !slices.Equal(s.termsOf(c.play), s.termsOf(earlier.play)) && len(s.offered) > 0:
		return false
	}
	return c.setting(s.sought) == earlier.setting(s.sought)
}

// setsBetween reports whether a task between two calls of a book may set a variable that has been looked for.
func (s *session) setsBetween(first, second *call) bool {
	between := func(c *call) bool { return first.order < c.order && c.order < second.order }
	for name := range s.sought {
		if b := first.play.book; slices.ContainsFunc(b.setters[name], between) || slices.ContainsFunc(b.loadersOf(name), func(l *loader) bool { return between(l.call) }) {
			return true
		}
	}
	return false
}

// perform emits the files that the calls of one task write. sought holds the variables that its earlier runs looked for.
func (h *host) perform(r *eval.Run, calls []*call, sought map[string]bool) {
	s, t := h.newSession(), calls[0].task
	s.sought = sought
	r.Read(t.file.path)
	var attempts []attempt
	for _, c := range calls {
		if r.Spend(len(attempts)); slices.ContainsFunc(attempts, func(earlier attempt) bool { return s.repeats(c, earlier) }) {
			continue
		}
		e, ran := &execution{session: s, writes: true}, false
		run := func() {
			e.run(r, c, func(v *view) {
				ran = true
				v.writer(e.unsure).write(r)
			})
		}
		if len(h.served(t)) > 0 {
			r.Supposing(model.Atom{Subject: strings.Join(h.termsOf(c.play), ","), Relation: "has a host"}, run)
		} else {
			run()
		}
		if !e.passedOver {
			attempts = append(attempts, attempt{c, ran})
		}
		if e.ruledOut {
			h.progress.ruledOut.add(t)
		}
	}
}
