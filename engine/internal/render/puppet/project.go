package puppet

import (
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/fleet"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

func (m *module) Dir() string { return m.dir }

// Owns claims the manifests and data of every module, since any may give this one its values.
func (m *module) Owns(name string) bool { return m.owned[name] }

// Clusters evaluates the classes on each node. Then it takes the defined types that
// they leave out, and at last the templates and files that nothing installs.
func (m *module) Clusters() []template.Cluster {
	used := &usage{files: map[string]bool{}, defines: map[*definition]bool{}}
	writers := slices.DeleteFunc(slices.Clone(m.code().all), func(d *definition) bool { return d.kind == functionKind || !m.matters(d) })
	classes := slices.DeleteFunc(slices.Clone(writers), func(d *definition) bool { return d.kind == defineKind })
	settings := m.versionSettings()
	deciders := sync.OnceValue(func() []*definition { return m.deciders(writers) })
	return workload{
		module: m, hierarchies: m.hiera, deciders: deciders, unchecked: m.broken,
		keys: func() []string {
			definitions := slices.Clone(deciders())
			for _, s := range settings {
				definitions = append(definitions, s.definition)
			}
			return m.keysOf(definitions)
		},
		jobs: func(v *view) []fleet.Job {
			jobs := make([]fleet.Job, len(classes))
			for n, class := range classes {
				jobs[n] = fleet.Job{Job: m.job(class, used, v, (*instance).apply), Gets: v.classes.gets(class)}
			}
			return jobs
		},
		version: func(v *view) source.Text { return m.version(settings, v) },
		rest: func(v *view, target catalog.Minor) template.Rendering {
			return m.renderRest(target, &usage{maps.Clone(used.files), maps.Clone(used.defines)}, v)
		},
	}.clusters()
}

func (m *module) broken() []source.Error {
	reasons := m.brokenManifests()
	for _, h := range m.hiera {
		if m.hasComponent() && m.sees(h, m) {
			reasons = append(reasons, m.brokenData(h, m.name())...)
		}
	}
	return reasons
}

func (m *module) renderRest(target catalog.Minor, used *usage, v *view) template.Rendering {
	var jobs []eval.Job
	for _, d := range m.code().all {
		if d.kind == defineKind && !used.defines[d] && m.matters(d) {
			jobs = append(jobs, m.job(d, used, v, (*instance).apply))
		}
	}
	result := eval.Explore(target, jobs)
	jobs = nil
	for _, name := range slices.Concat(m.templates, m.served) {
		if m.tree.Relevant(name) && !used.files[name] && !m.accountsFor(name, used) {
			nothing := newDefinition(nodeKind, "", template.Whole(name))
			jobs = append(jobs, m.job(nothing, used, v, (*instance).renderAlone))
		}
	}
	result.Add(eval.Explore(target, jobs))
	return result
}

// usage is what the runs so far have evaluated.
type usage struct {
	files   map[string]bool
	defines map[*definition]bool
}

func (m *module) job(d *definition, used *usage, v *view, do func(*instance, *eval.Run)) eval.Job {
	return eval.Job{Span: d.at, Language: language, Do: func(r *eval.Run) {
		defer func() {
			for _, name := range r.Reads() {
				used.files[name] = true
			}
		}()
		i := m.compile(r, used, v).instance(d)
		i.writes = true
		do(i, r)
	}}
}

// matters reports whether a definition may write a file of a component.
func (m *module) matters(d *definition) bool {
	if d.at.IsZero() || !slices.ContainsFunc(d.statements, func(s *statement) bool { return s.defaults || m.hasEffect(s) }) {
		return false
	}
	return m.tree.Relevant(d.path()) ||
		slices.ContainsFunc(m.served, func(name string) bool { return strings.Contains(d.at.File.Content, "/"+path.Base(name)) }) ||
		slices.ContainsFunc(m.templates, func(name string) bool { return m.tree.Relevant(name) && m.names(d.path(), name) })
}

// hasEffect reports whether a statement may write a file, or have a defined type of the module do so.
func (m *module) hasEffect(s *statement) bool {
	return s.writes || slices.ContainsFunc(s.resources, func(kind string) bool {
		d := m.own(defineKind, kind)
		return d != nil && slices.ContainsFunc(d.statements, func(s *statement) bool { return s.writes || len(s.resources) > 0 })
	})
}

// names reports whether one of the module's manifests spells the name of a template.
func (m *module) names(manifest, template string) bool {
	return slices.ContainsFunc(m.code().templates[manifest], func(name string) bool {
		return source.CouldEqual(m.locate("templates", name), template)
	})
}

// accountsFor reports whether a template or served file is named by a manifest
// that is checked. If that never installs it, the target rules it out.
func (m *module) accountsFor(template string, used *usage) bool {
	if !isTemplate(template) {
		return slices.ContainsFunc(m.sources(), func(file *source.File) bool { return used.files[file.Path] && m.serves(file, template) })
	}
	for _, other := range m.mentions.of(m.name() + "/") {
		for _, manifest := range other.manifests {
			if (used.files[manifest] || other != m && m.tree.Relevant(manifest)) && other.names(manifest, template) {
				return true
			}
		}
	}
	return false
}
