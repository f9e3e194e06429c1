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
	if len(t.resources)+len(t.ends)+len(t.named) == 0 && t.limit == nil {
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
	if minor := minorOf(c.version); minor < catalog.Oldest() || minor > catalog.Newest() {
		// The target is then only the nearest minor, which the files must not seem to state.
		return &language
	}
	language.IsVersion = func(name string, v eval.Value) bool {
		return v.Kind == eval.String && minorOf(v.Text) == minorOf(c.version) && (namesVersion(name) || c.version.Uses(v.Span()))
	}
	return &language
}

// render evaluates the resources, and then whatever has text that they do not: the outputs and locals that nothing takes,
// the locals whose text is lost on its way, the flags that are known by their names alone, and the templates.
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
	explore(jobsOf(c.ends, c.isAmong(sure), false))
	explore(eval.Emitting(target, jobsOf(c.middles, c.isAmong(c.anywhere), true)))
	explore(eval.Emitting(target, jobsOf(c.named, c.anywhere.hasPartOf, false)))
	explore(c.templateJobs(sure, language))
	// Templates of other programs are rendered on the way.
	all.Unchecked = slices.DeleteFunc(all.Unchecked, func(reason source.Error) bool {
		return !reason.Limit && !isHCL(reason.Span.File.Path) && !c.tree.Relevant(reason.Span.File.Path)
	})
	for i, reason := range all.Unchecked {
		if name := reason.Span.File.Path; !reason.Limit && !isHCL(name) && !template.Configures(c.tree, name, name) {
			all.Unchecked[i] = template.Doubtful(reason)
		}
	}
	if c.limit != nil {
		all.Unchecked = append(all.Unchecked, *c.limit)
	}
	all.Unchecked = append(all.Unchecked, c.faults...)
	return all
}

// isAmong returns a test of whether all that a text says of a component is marked.
func (c *cluster) isAmong(m marks) func(source.Text) bool {
	return func(text source.Text) bool {
		return m.hasAll(text, func(stretch string) bool { return strings.Contains(stretch, "--") || c.mentions(stretch) })
	}
}

func supposing(condition model.Atom, do func(*eval.Run)) func(*eval.Run) {
	return func(r *eval.Run) { r.Supposing(condition, func() { do(r) }) }
}

// templateJobs renders templates by themselves. One that an undecided condition picks is as sure as any file of the tree.
// One that no values lead to, as in a branch for another version, may not be in use.
func (c *cluster) templateJobs(sure marks, language *eval.Language) (jobs []eval.Job) {
	for _, name := range c.templates {
		file, err := c.tree.Read(name)
		if err != nil || sure.hasAnyOf(file) {
			continue
		}
		job := strayJob(c.tree, c.vars, name, language)
		switch {
		case c.guessed.hasAnyOf(file), c.found.templates[name] && !c.anywhere.hasAnyOf(file):
			jobs = append(jobs, job)
		case c.isLast && !c.anywhere.hasAnyOf(file):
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
			if c.anywhere.add(output.Text); variant.Undecided {
				c.guessed.add(output.Text)
			}
		}
		for _, id := range variant.Removed {
			lost[id] = lost[id] || variant.Undecided
		}
	}
	for _, output := range rendering.Baseline {
		if c.anywhere.add(output.Text); lost[output.ID] {
			c.guessed.add(output.Text)
		} else {
			sure.add(output.Text)
		}
	}
}
