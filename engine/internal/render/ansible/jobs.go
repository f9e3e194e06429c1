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
		return h.isIn(c.play) && !slices.ContainsFunc(served, func(other *call) bool { return h.surroundingsOf(c).agreesWith(h.surroundingsOf(other), nil) })
	})
}

// served returns, for the stand-in of an inventory with hosts, the calls of a task that some known host has.
func (h *host) served(t *task) []*call {
	if h.member != nil || !h.knowsHosts {
		return nil
	}
	return keep(h.calls[t], func(c *call) bool { return !h.skipped[c.play] && !h.isIn(c.play) })
}

// surroundings is what is written around a call.
type surroundings struct {
	// conditions has the text of every when, and sources that of the loops and vars_files.
	conditions, sources string
	// variables holds the text of all the values that are written for each name.
	variables map[string]string
}

func (p *project) surroundingsOf(c *call) *surroundings {
	return p.surroundings.Get(c, func() *surroundings {
		var conditions, sources strings.Builder
		values := map[string]string{}
		for outer := c; outer != nil; outer = outer.parent {
			for _, layer := range []variables{outer.vars, outer.params} {
				for name, d := range layer {
					values[name] += rawText(d.node) + "\n"
				}
			}
			conditions.WriteString(rawText(outer.node.Get("when")))
			sources.WriteString(rawText(outer.node.Get("vars_files")))
			if outer.isDynamic() {
				sources.WriteString(outer.picked + rawText(cmp.Or(outer.node.Get("loop"), outer.node.Get("with_items"))))
			}
		}
		return &surroundings{conditions.String(), sources.String(), values}
	})
}

// agreesWith reports whether the same values are written in both for some variables. With nil, all count.
func (s *surroundings) agreesWith(other *surroundings, names map[string]bool) bool {
	for _, one := range []*surroundings{s, other} {
		for name := range one.variables {
			if (names == nil || names[name]) && s.variables[name] != other.variables[name] {
				return false
			}
		}
	}
	return s.sources == other.sources
}

// attempt is a call that has been evaluated.
type attempt struct {
	*call
	ran bool
}

// repeats reports whether a call would only do again what another playbook's has done, or be skipped as an earlier one was.
func (s *session) repeats(c *call, earlier attempt) bool {
	own, other := s.surroundingsOf(c), s.surroundingsOf(earlier.call)
	switch sameBook := c.play.book == earlier.play.book; {
	case !earlier.ran && own.conditions != other.conditions, sameBook && (earlier.ran || s.setsBetween(earlier.call, c)):
		return false
	case s.member == nil && !slices.Equal(s.termsOf(c.play), s.termsOf(earlier.play)) && len(s.offered) > 0:
		return false
	}
	return own.agreesWith(other, s.sought)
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
