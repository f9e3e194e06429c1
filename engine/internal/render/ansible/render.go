package ansible

import (
	"path"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/jinja"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// Render follows the tasks, and then checks alone what they leave out.
func (p *project) Render(target catalog.Minor) template.Rendering {
	seen := &progress{rendered: map[string]bool{}, ruledOut: map[*task]bool{}, variables: map[string]bool{}}
	var jobs []eval.Job
	for _, t := range p.writers {
		jobs = append(jobs, eval.Job{Span: t.span, Language: p.language, Do: func(r *eval.Run) { p.perform(r, t, seen) }})
	}
	result := eval.Explore(target, jobs)
	result.Add(eval.Explore(target, p.strays(seen)))
	result.Add(eval.Explore(target, p.looseFlags(seen)))
	result.Add(eval.Explore(target, p.roleVariables(seen)))
	result.Unchecked = append(result.Unchecked, p.unchecked...)
	return result
}

// progress is what the tasks have covered, in any variant.
type progress struct {
	rendered  map[string]bool
	ruledOut  map[*task]bool
	variables map[string]bool
}

// strays returns a job for each template that no task was seen to use, unless the target rules its task out.
func (p *project) strays(seen *progress) (jobs []eval.Job) {
	for _, f := range p.templates {
		users := slices.DeleteFunc(slices.Clone(p.writers), func(t *task) bool { return !t.couldUse(f) })
		if seen.rendered[f.path] || slices.ContainsFunc(users, func(t *task) bool { return seen.ruledOut[t] }) {
			continue
		}
		jobs = append(jobs, eval.Job{Span: template.Whole(f.path), Language: p.language, Do: func(r *eval.Run) {
			h := p.newHost(f.owner)
			h.seen = seen
			output := template.Output{ID: f.path, Name: jinja.InstalledName(f.path)}
			if len(users) > 0 || slices.ContainsFunc(p.writers, func(t *task) bool { return t.module == "template" && t.file.owner == f.owner }) {
				// Its role does install templates, so this one may be a leftover.
				installed := model.Atom{Subject: "a task", Relation: "installs", Object: path.Base(f.path)}
				r.Supposing(installed, func() { h.render(r, p.library.Perhaps(r, f.path), f.path, output) })
			} else {
				h.render(r, p.library.Lone(r, f.path), f.path, output)
			}
		}})
	}
	return jobs
}
