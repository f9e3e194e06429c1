package puppet

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

func (m *module) Dir() string { return m.dir }

// Owns claims the manifests and data of every module, since any may give this one its values.
func (m *module) Owns(name string) bool { return m.owned[name] }

// Version returns the version that the module's classes are given, or have by default.
func (m *module) Version() (stated source.Text) {
	watchful := eval.Watching(language, &stated)
	// A module's main class has the shortest name.
	definitions := slices.SortedStableFunc(slices.Values(m.code().all), func(a, b *definition) int { return len(a.name) - len(b.name) })
	for _, d := range definitions {
		names := slices.Sorted(maps.Keys(d.assigners))
		for _, p := range d.parameters {
			names = append(names, p.name.String())
		}
		for _, name := range names {
			if stated.Len() == 0 && d.kind != functionKind && namesVersion(d.qualify(name), eval.Value{}) {
				eval.Evaluate(watchful, func(r *eval.Run) { r.Lookup(m.compile(r, nil).instance(d).scope, name, d.at) })
			}
		}
	}
	return stated
}

// namesVersion reports whether a setting is the version of Kubernetes, such as
// k8s::version, k8s::node::kubelet::version or profile::cluster::kube_version.
func namesVersion(name string, v eval.Value) bool {
	at := strings.LastIndex(name, "::")
	if at < 0 || name[at+2:] != "version" {
		return eval.NamesVersion(name[strings.LastIndex(name, ":")+1:], v)
	}
	for _, word := range slices.Backward(strings.Split(name[:at], "::")) {
		switch strings.TrimPrefix(word, "kube_") {
		case "params", "common", "install", "config", "package", "node", "worker", "master", "server", "control_plane",
			"apiserver", "proxy", "scheduler", "controller", "controller_manager":
		default:
			return eval.NamesVersion(word+"_version", v)
		}
	}
	return false
}

// Render evaluates the classes. Then it takes the defined types that they leave
// out, and at last the templates and files that nothing installs.
func (m *module) Render(target catalog.Minor) (result template.Rendering) {
	result.Unchecked = m.brokenManifests()
	for _, h := range m.hiera {
		if m.hasComponent() && m.sees(h, m) {
			result.Unchecked = append(result.Unchecked, m.brokenData(h, m.name())...)
		}
	}
	used := &usage{files: map[string]bool{}, defines: map[*definition]bool{}}
	for _, kinds := range [][]definitionKind{{classKind, nodeKind}, {defineKind}} {
		var jobs []eval.Job
		for _, d := range m.code().all {
			if slices.Contains(kinds, d.kind) && !used.defines[d] && m.matters(d) {
				jobs = append(jobs, m.job(d, used, (*instance).apply))
			}
		}
		result.Add(eval.Explore(target, jobs))
	}
	var jobs []eval.Job
	for _, name := range slices.Concat(m.templates, m.served) {
		if m.tree.Relevant(name) && !used.files[name] && !m.accountsFor(name, used) {
			nothing := newDefinition(nodeKind, "", template.Whole(name))
			jobs = append(jobs, m.job(nothing, used, (*instance).renderAlone))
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

func (m *module) job(d *definition, used *usage, do func(*instance, *eval.Run)) eval.Job {
	return eval.Job{Span: d.at, Language: language, Do: func(r *eval.Run) {
		defer func() {
			for _, name := range r.Reads() {
				used.files[name] = true
			}
		}()
		i := m.compile(r, used).instance(d)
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

func (m *module) Clusters() []template.Cluster {
	return []template.Cluster{{Version: m.Version(), Render: m.Render}}
}
