package terraform

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/hcl"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// root is a root module with one set of values.
type root struct {
	*project
	*plan
	set   *valueSet
	found *survey
	// applied and patchedElsewhere are those of the survey, once it is done.
	applied          map[string]bool
	patchedElsewhere bool
	// resources are the tasks for blocks. ends are those for the outputs and locals that nothing takes, and middles those
	// for the other locals.
	resources, ends, middles []task
}

func newRoot(p *project, plan *plan, set *valueSet) *root {
	t := &root{project: p, plan: plan, set: set, found: newSurvey()}
	for _, at := range plan.places {
		t.surveyPlace(at)
	}
	for _, at := range plan.places {
		for _, v := range at.module.values {
			if own := symbol(at.module, v.address); p.likely[own] && t.found.evaluated[own] && !(task{value: v}).isOutput() && p.isUsed(own) {
				t.middles = append(t.middles, task{place: at, value: v})
			}
		}
	}
	t.applied, t.patchedElsewhere = t.found.applied, t.found.patchedElsewhere
	return t
}

// surveyPlace runs a module's tasks, and keeps those that emit something or are likely to in another branch.
func (t *root) surveyPlace(at place) {
	m := at.module
	isWorthwhile := func(own task, address string) bool {
		if !t.possible[symbol(m, address)] {
			return false
		}
		before, finished := t.found.outputs, false
		eval.Evaluate(hcl.Language(), func(r *eval.Run) {
			own.run(r, t.begin(t.found), func(*instance) bool { return true }, nil)
			finished = true
		})
		// A task that passes a limit is kept, so that this is reported.
		return t.found.outputs > before || t.likely[symbol(m, address)] || !finished && own.block != nil && readerOf(own.block.kind) != nil
	}
	for _, b := range m.blocks {
		if own := (task{place: at, block: b}); b.callee == nil && isWorthwhile(own, b.address) {
			t.resources = append(t.resources, own)
		}
	}
	for _, v := range m.values {
		own := task{place: at, value: v}
		isEnd := !t.isUsed(symbol(m, v.address)) || own.isOutput() && (len(at.calls) == 0 || !t.isUsed(symbol(t.callerOf(at), at.calls[len(at.calls)-1].address)))
		if isEnd && isWorthwhile(own, v.address) {
			t.ends = append(t.ends, own)
		}
	}
	names := mayHoldVersion(m)
	eval.Evaluate(hcl.Language(), func(r *eval.Run) {
		at.each(r, t.begin(nil), func(i *instance) {
			t.found.noteNamed(r, i, names)
			for _, b := range m.blocks {
				if given := b.body.Get(versionArgument(b)); given != nil {
					i.turns(r, b, func(own turn) {
						for _, v := range itemsOf(own.eval(r, given)) {
							t.found.of(i).given = appendVersions(t.found.of(i).given, v.Text)
						}
					})
				}
			}
		})
	})
}

// callerOf returns the module that has the last of a place's calls.
func (t *root) callerOf(at place) *module {
	if len(at.calls) < 2 {
		return t.top
	}
	return at.calls[len(at.calls)-2].callee
}

// cluster is those of a root's modules that are on one minor.
type cluster struct {
	*root
	version source.Text
	// minors holds that of each instance which the survey has met. Any other belongs to the root's first cluster.
	minors  map[string]catalog.Minor
	isFirst bool
	// nth is its position in the project. The last one also checks what none has taken.
	nth    int
	isLast bool
}

func (t *root) clusters() (all []*cluster) {
	if len(t.resources)+len(t.ends) == 0 && t.limit == nil {
		return nil
	}
	shared, minors := t.found.sharedVersion(), map[string]catalog.Minor{}
	for _, prefix := range t.found.order {
		if version := t.found.versionOf(prefix, shared); t.found.modules[prefix].hasOutputs {
			minors[prefix] = minorOf(version)
			if !slices.ContainsFunc(all, func(c *cluster) bool { return minorOf(c.version) == minorOf(version) }) {
				all = append(all, &cluster{root: t, version: version, minors: minors, isFirst: len(all) == 0})
			}
		}
	}
	if len(all) == 0 {
		return []*cluster{{root: t, version: t.found.versionOf("", shared), isFirst: true}}
	}
	return all
}

func (c *cluster) has(i *instance) bool {
	minor, known := c.minors[i.prefix]
	return known && minor == minorOf(c.version) || !known && c.isFirst
}

// describe returns the cluster for the pipeline. It has a name if the project has others.
func (c *cluster) describe(hasOthers bool) template.Cluster {
	described := template.Cluster{Path: cmp.Or(c.set.own, c.top.files[0]), Version: c.version, FilesFirst: true, Render: c.render}
	if c.set.own != "" {
		described.Files = []string{c.set.own}
	}
	if hasOthers {
		described.Name = c.name()
	}
	return described
}

// name is that of the cluster's tfvars file, or else of the folder that holds that file or the root module.
func (c *cluster) name() string {
	stem, _, _ := strings.Cut(path.Base(c.set.own), ".")
	switch {
	case c.set.own != "" && (!slices.Contains([]string{"terraform", "variables", "values", "parameters", "inputs"}, stem) || path.Dir(c.set.own) == c.top.dir):
		return stem
	case c.set.own != "":
		return path.Base(path.Dir(c.set.own))
	case c.top.dir == ".":
		return "default"
	}
	return c.top.dir
}

// language binds the variables that hold the cluster's version to the target.
func (c *cluster) language() *eval.Language {
	language := *hcl.Language()
	language.IsVersion = func(name string, v eval.Value) bool {
		return c.version.Len() > 0 && v.Kind == eval.String && minorOf(v.Text) == minorOf(c.version) && (namesVersion(name) || c.version.Uses(v.Span()))
	}
	return &language
}

// render evaluates the resources, and then whatever has text that they do not: the outputs and locals that nothing takes,
// the locals whose text is lost on its way, and the templates.
func (c *cluster) render(target catalog.Minor) (all template.Rendering) {
	c.coverage.Start(c.nth)
	sure, language := marks{}, c.language()
	explore := func(jobs []eval.Job) {
		rendering := eval.Begin(target, jobs).Branches(&c.coverage)
		c.mark(sure, rendering)
		all.Add(rendering)
	}
	jobsOf := func(tasks []task, isChecked func(source.Text) bool, supposed bool) (jobs []eval.Job) {
		for _, t := range tasks {
			do := func(r *eval.Run) { t.run(r, c.begin(nil), c.has, isChecked) }
			if supposed {
				do = supposing(model.Atom{Subject: t.value.address, Relation: "reaches a node"}, do)
			}
			jobs = append(jobs, eval.Job{Span: t.span(), Language: language, Do: do})
		}
		return jobs
	}
	explore(jobsOf(c.resources, nil, false))
	explore(jobsOf(c.ends, sure.hasMostOf, false))
	explore(jobsOf(c.middles, func(text source.Text) bool { return c.elsewhere.hasMostOf(text) || c.guessed.hasMostOf(text) }, true))
	explore(c.templateJobs(sure, language))
	if c.limit != nil {
		all.Unchecked = append(all.Unchecked, *c.limit)
	}
	all.Unchecked = append(all.Unchecked, c.faults...)
	return all
}

func supposing(condition model.Atom, do func(*eval.Run)) func(*eval.Run) {
	return func(r *eval.Run) { r.Supposing(condition, func() { do(r) }) }
}

// templateJobs renders templates by themselves. One that an undecided condition picks is as sure as any file of the tree.
// One that no values lead to, as in a branch for another version, may not be in use.
func (c *cluster) templateJobs(sure marks, language *eval.Language) (jobs []eval.Job) {
	for _, name := range c.templates {
		file, err := c.tree.Read(name)
		if err != nil || sure.hasMostOf(file.Text()) {
			continue
		}
		job := strayJob(c.tree, c.vars, name, language)
		switch {
		case c.guessed.hasAnyOf(file) && !sure.hasAnyOf(file), c.found.templates[name] && !c.elsewhere.hasAnyOf(file):
			jobs = append(jobs, job)
		case c.isLast && !c.elsewhere.hasAnyOf(file) && !c.guessed.hasAnyOf(file):
			job.Do = supposing(model.Atom{Subject: path.Base(name), Relation: "is rendered"}, job.Do)
			jobs = append(jobs, job)
		}
	}
	return jobs
}

// mark notes the text of a rendering: in sure, what the baseline has whatever it has guessed.
func (c *cluster) mark(sure marks, rendering template.Rendering) {
	lost := map[string]bool{}
	for _, variant := range rendering.Variants {
		for _, output := range variant.Outputs {
			if variant.Undecided {
				c.guessed.add(output.Text)
			} else {
				c.elsewhere.add(output.Text)
			}
		}
		for _, id := range variant.Removed {
			lost[id] = lost[id] || variant.Undecided
		}
	}
	for _, output := range rendering.Baseline {
		if c.elsewhere.add(output.Text); lost[output.ID] {
			c.guessed.add(output.Text)
		} else {
			sure.add(output.Text)
		}
	}
}
