package helm

import (
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/gotemplate"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// project is a chart that is installed, with its subcharts.
type project struct {
	*shelf
	parts []*part
	// manifests are all the templates, and rendered those that may configure a component.
	manifests, rendered []manifest
	// machines are rendered without their branches, as they only give versions.
	machines []manifest
	// named holds the defines and the files, by the names that include takes.
	named    map[string]*gotemplate.Template
	releases []*release
	// refused says why Helm would not load the chart.
	refused   []source.Error
	owned     map[string]bool
	evaluated map[string][]source.Span
	coverage  eval.Coverage
}

// newProject returns nil for a chart that configures no component.
func (s *shelf) newProject(root *chart) *project {
	p := &project{shelf: s, parts: partsOf(root), owned: map[string]bool{}, evaluated: map[string][]source.Span{}}
	var inTemplates, inValues, inFiles bool
	for _, part := range p.parts {
		inTemplates = inTemplates || slices.ContainsFunc(part.templates, s.tells)
		for _, name := range part.files {
			if inner := part.relative(name); inner == defaultsFile || clusterOfFile(inner) != "" {
				inValues = inValues || s.tells(name)
			} else if !inFiles && s.tells(name) {
				inFiles = slices.ContainsFunc(part.templates, func(name string) bool { return strings.Contains(s.content(name), ".Files") })
			}
		}
	}
	if !inTemplates && !inValues && !inFiles {
		return nil
	}
	p.load()
	p.releases = p.findReleases()
	if p.pickRendered(inValues, inFiles); len(p.rendered) == 0 {
		return nil
	}
	p.claim()
	return p
}

// load parses the templates. Of two defines of one name, the one nearer the root wins, and then the first.
func (p *project) load() {
	for _, part := range p.parts {
		for _, name := range part.templates {
			p.manifests = append(p.manifests, manifest{part, name, template.Whole(name)})
		}
		if _, fault := p.document(path.Join(part.dir, chartFile)); fault != nil {
			p.refused = append(p.refused, template.Unreadable("file", "YAML", fault))
		}
	}
	slices.SortStableFunc(p.manifests, func(a, b manifest) int { return strings.Count(a.name(), "/") - strings.Count(b.name(), "/") })
	p.named = map[string]*gotemplate.Template{}
	for _, m := range p.manifests {
		file, fault := p.templates.Get(p.tree, m.path, gotemplate.Parse)
		if fault == nil {
			p.named[m.name()], fault = file.Template, misspeltFunction(file)
			for name, define := range file.Defines {
				if earlier := p.named[name]; earlier == nil || earlier.Blank() {
					p.named[name] = define
				}
			}
		}
		if fault != nil && (!fault.Limit || p.tells(m.path)) {
			p.refused = append(p.refused, gotemplate.Unreadable("template", fault))
		}
	}
}

// reached returns a template, and the defines that it names, at any depth.
func (p *project) reached(m manifest) (all []*gotemplate.Template) {
	seen := map[string]bool{}
	for queue := []string{m.name()}; len(queue) > 0; queue = queue[1:] {
		if t := p.named[queue[0]]; t != nil && !seen[queue[0]] {
			seen[queue[0]], all, queue = true, append(all, t), append(queue, t.Calls...)
		}
	}
	return all
}

// pickRendered keeps the templates that may configure a component: by their text and that of their defines, or else,
// if the chart's values or files show one, by what they give.
func (p *project) pickRendered(inValues, inFiles bool) {
	verdicts := map[*gotemplate.Template]bool{}
	configures := func(t *gotemplate.Template) bool {
		if _, done := verdicts[t]; !done {
			verdicts[t] = p.configures(t.Source.String())
		}
		return verdicts[t]
	}
	var others []manifest
	for _, m := range p.manifests {
		switch broken := p.named[m.name()] == nil; {
		case !broken && m.isOutput() && makesMachines(p.content(m.path)):
			p.machines = append(p.machines, m)
		case broken && p.tells(m.path), m.isOutput() && slices.ContainsFunc(p.reached(m), configures):
			p.rendered = append(p.rendered, m)
		case m.isOutput() && (inValues || inFiles && slices.ContainsFunc(p.reached(m), readsFiles)):
			others = append(others, m)
		}
	}
	for _, r := range p.releases {
		outputs := p.probe(r, others).outputs
		others = slices.DeleteFunc(others, func(m manifest) bool {
			shows := p.configures(outputs[m.name()].String())
			if shows {
				p.rendered = append(p.rendered, m)
			}
			return shows
		})
	}
}

func readsFiles(t *gotemplate.Template) bool { return strings.Contains(t.Source.String(), ".Files") }

// makesMachines reports whether all the objects of a template are Cluster API's machines, or their templates and
// sets. They often evaluate a whole configuration, for a checksum in a name.
func makesMachines(content string) bool {
	kinds := strings.Split("\n"+content, "\nkind:")[1:]
	return len(kinds) > 0 && strings.Contains(content, "cluster.x-k8s.io/") && !slices.ContainsFunc(kinds, func(rest string) bool {
		kind, _, _ := strings.Cut(rest, "\n")
		return !strings.Contains(kind, "Machine")
	})
}

// claim works out which files, and which parts of the files of values, are left to the project.
func (p *project) claim() {
	var code strings.Builder
	keys := map[string]bool{}
	for _, m := range slices.Concat(p.rendered, p.machines) {
		p.owned[m.path] = true
		for _, t := range p.reached(m) {
			code.WriteString(t.Source.String())
		}
		for _, part := range m.lineage() {
			keys[part.key] = true
		}
	}
	for _, m := range p.manifests {
		p.owned[m.path] = p.owned[m.path] || !m.isOutput() || p.named[m.name()] == nil
	}
	for word := range strings.FieldsFuncSeq(code.String(), func(c rune) bool { return strings.ContainsRune(" \t\r\n.\"`(){}|", c) }) {
		keys[word] = true
	}
	for _, r := range p.releases {
		r.stated = p.probe(r, slices.Concat(p.rendered, p.machines))
		// A branch that any release takes is not forced on the others.
		r.stated.exploration.Node("", nil, &p.coverage)
		r.stated.exploration, r.stated.outputs = nil, nil
		for _, name := range r.stated.expanded {
			p.owned[name] = true
		}
		for _, values := range r.stated.values {
			p.share(values, keys)
		}
	}
}

// share notes the members of some values that the rendered templates name. The others may be for a chart that is not in the tree.
func (p *project) share(values *yaml.Node, keys map[string]bool) {
	for _, entry := range values.Members() {
		key, raw := entry.Key.Span(), entry.Value.Raw
		if key.IsZero() || raw.Len() == 0 || !keys[entry.Key.String()] {
			continue
		}
		span := source.Span{File: key.File, Start: raw.Slice(0, 1).Span().Start, End: raw.From(raw.Len() - 1).Span().End}
		// What is left must still parse, so an anchor stays.
		if key.End <= span.Start && span.Start < span.End && !strings.Contains(key.File.Content[key.End:span.End], " &") && !slices.Contains(p.evaluated[key.File.Path], span) {
			p.evaluated[key.File.Path] = append(p.evaluated[key.File.Path], span)
		}
	}
}

func (p *project) Dir() string { return p.parts[0].dir }

func (p *project) Owns(path string) bool { return p.owned[path] }

func (p *project) Evaluates(path string) []source.Span { return p.evaluated[path] }

func (p *project) Clusters() (clusters []template.Cluster) {
	for nth, r := range p.releases {
		cluster := template.Cluster{Name: r.name, Path: r.path, Files: r.files()}
		if len(p.releases) == 1 && len(r.layers) == 0 {
			cluster.Name = ""
		}
		if versions := r.stated.versions(); len(versions) > 0 {
			cluster.Version, cluster.OtherVersions = versions[0], versions[1:]
		}
		// Without a version of its own, a search from a template could find that of another release.
		cluster.FilesFirst = cluster.Version.Len() > 0 || !r.stated.asksVersion && len(p.releases) == 1
		cluster.Nodes = func(target catalog.Minor) []template.Node {
			p.coverage.Start(nth)
			node := eval.Begin(target, p.jobs(r, p.rendered)).Node("", nil, &p.coverage)
			node.Baseline = slices.Concat(node.Baseline, eval.Begin(target, p.jobs(r, p.machines)).Baseline().Baseline)
			return []template.Node{node}
		}
		if len(p.refused) > 0 {
			cluster.Render = func(catalog.Minor) template.Rendering { return template.Rendering{Unchecked: p.refused} }
		}
		clusters = append(clusters, cluster)
	}
	return clusters
}

func (p *project) jobs(r *release, manifests []manifest) (jobs []eval.Job) {
	language := gotemplate.Language()
	binds := len(r.stated.versions()) <= 1
	if !binds {
		language.IsVersion = nil
	}
	for _, m := range manifests {
		jobs = append(jobs, eval.Job{Span: m.at, Language: language, Lenient: true, Do: func(run *eval.Run) {
			s := &session{Run: run, project: p, release: r, binds: binds, evidence: &evidence{}}
			s.render(m, func(text source.Text) {
				name := strings.TrimSuffix(path.Base(m.path), path.Ext(m.path)) + ".yaml"
				run.Emit(template.Output{ID: m.name(), Template: m.path, Name: name, Text: text})
			})
		}})
	}
	return jobs
}
