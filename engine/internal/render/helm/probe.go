package helm

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/model/stated"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/gotemplate"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// evidence is what some templates show when they are rendered once, with no version bound.
type evidence struct {
	exploration *eval.Exploration
	// outputs are by the names of the templates.
	outputs map[string]source.Text
	// inObjects are the Kubernetes versions that the outputs state, read those of the values that the templates
	// read under the name of a version, and unread those that only have such a name.
	inObjects, read, unread []source.Text
	// asksVersion says that a template needs a version that the values do not give.
	asksVersion bool
	// values are the documents that were merged, and expanded the templates among the files that were read.
	values   []*yaml.Node
	expanded []string
}

// probe renders some templates for a release.
func (p *project) probe(r *release, manifests []manifest) *evidence {
	e := &evidence{outputs: map[string]source.Text{}}
	language := gotemplate.Language()
	namesVersion := language.IsVersion
	language.IsVersion = func(name string, v eval.Value) bool {
		if !namesVersion(name, v) {
			return false
		}
		if eval.StatesVersion(v.Text) {
			e.read = append(e.read, v.Text)
		} else {
			e.asksVersion = true
		}
		return false
	}
	var jobs []eval.Job
	for _, m := range manifests {
		jobs = append(jobs, eval.Job{Span: m.at, Language: language, Do: func(run *eval.Run) {
			s := &session{Run: run, project: p, release: r, evidence: e}
			s.render(m, func(text source.Text) { e.outputs[m.name()] = text })
		}})
	}
	e.exploration = eval.Begin(catalog.Newest(), jobs)
	for _, m := range manifests {
		e.inObjects = append(e.inObjects, versionsIn(e.outputs[m.name()])...)
	}
	return e
}

// versionPaths are where objects state their version under a key that does not say so, by the end of their API group:
// those of Cluster API's clusters, control planes and machines, Kamaji, Gardener and eksctl.
var versionPaths = []struct{ group, keys string }{
	{"cluster.x-k8s.io", "spec.version"}, {"cluster.x-k8s.io", "spec.topology.version"}, {"cluster.x-k8s.io", "spec.template.spec.version"},
	{"kamaji.clastix.io", "spec.kubernetes.version"}, {"core.gardener.cloud", "spec.kubernetes.version"}, {"eksctl.io", "metadata.version"},
}

func versionsIn(output source.Text) (found []source.Text) {
	documents, _ := yaml.Parse(output)
	for _, document := range documents {
		for _, at := range versionPaths {
			if group := signs.GroupOf(document.Get("apiVersion").String()); strings.HasSuffix(group, at.group) && !strings.HasPrefix(group, "operator.") {
				found = append(found, document.Get(strings.Split(at.keys, ".")...).Text())
			}
		}
	}
	return slices.DeleteFunc(append(found, stated.Uses(output)...), func(text source.Text) bool { return stated.Minor(text.String()) == 0 })
}

// noteNamed looks for versions by their names among the first levels of the values.
func (e *evidence) noteNamed(prefix string, values eval.Value) {
	for _, entry := range values.Map.Entries() {
		name := prefix + entry.Key.String()
		if entry.Value.Kind == eval.String && eval.StatesVersion(entry.Value.Text) && eval.NamesVersion(name, entry.Value) {
			e.unread = append(e.unread, entry.Value.Text)
		} else if prefix == "" {
			e.noteNamed(name+".", entry.Value)
		}
	}
}

// versions returns a statement of each minor that the best evidence has.
func (e *evidence) versions() (each []source.Text) {
	all := slices.Concat(e.inObjects, e.read)
	if len(all) == 0 {
		all = e.unread
	}
	for _, text := range all {
		// The template may put a v before the value.
		if strings.HasPrefix(text.String(), "v") && text.Slice(0, 1).Span().File != text.From(1).Span().File {
			text = text.From(1)
		}
		if !slices.ContainsFunc(each, func(other source.Text) bool { return catalog.MinorIn(other.String()) == catalog.MinorIn(text.String()) }) {
			each = append(each, text)
		}
	}
	return each
}

// states reports whether a value of the release is what gives an object its version.
func (e *evidence) states(value source.Text) bool {
	return e != nil && slices.ContainsFunc(e.inObjects, func(version source.Text) bool { return version.Uses(value.Span()) }) && strings.Contains(value.String(), "1.")
}
