// Package kustomize builds the overlays that lead to a component, as kustomize, Flux and Argo CD would. It works on
// nodes that know their places, so that a finding in the result lands in the base or the patch.
//
// A graph that is skimmed from the kustomizations tells which of them lead to a file that is about a component. No other is
// parsed. Each that no other takes in is built, and so is each folder that an object of Flux or Argo CD in the result points at.
//
// A build that leaves a component's files as they are, where they are, is dropped. Those files are judged as they lie in
// the tree, and so is every patch that finds no target.
//
// What is not in view is unknown. A remote base, a chart or a generator may add resources, so no target is missed after
// it. A remote component, a plugin or a patch that was not read may change resources, which gives their build a doubt.
// Placeholders such as ${NAME} are plain text to kustomize, and become holes only when the result is read.
package kustomize

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// Tree is the checked tree.
type Tree interface {
	template.Tree
	// Sniff reports whether a block of a file satisfies the test.
	Sniff(path string, test func(path string, block []byte) bool) (bool, error)
	// Bears reports whether a file is about a component, or holds an object that a patch could make so.
	Bears(path string) bool
	// Omits reports whether a path that the tree does not list may exist all the same.
	Omits(path string) bool
}

// Build is one overlay as it is built.
type Build struct {
	// Name is its folder, or names the object of Flux or Argo CD that asks for it.
	Name string
	// Home is the file that defines it.
	Home    string
	Outputs []Output
	// Steering lists the kustomizations, patches and other files that say how it is built.
	Steering []string
	// Shared are the texts that also go into other places than a component's settings, or may.
	Shared []source.Span
	// Doubt completes "other files may change this, as ...", or is empty.
	Doubt string
}

// Result is what a tree's kustomizations give.
type Result struct {
	Builds []Build
	Faults []Fault
	// Judged holds, by file, the parts that are judged in builds and need not be on their own.
	Judged map[string][]source.Span
	// Resources holds those of the files that are no patches.
	Resources map[string]bool
}

// BuildAll builds a tree's overlays. The deploying files are those in which [MayDeploy] has found something.
func BuildAll(tree Tree, deploying []string) Result {
	s := survey{builder: newBuilder(newGraph(tree, deploying)), done: map[string]bool{}, consumed: map[string]bool{}, asIs: map[string]bool{}, traces: map[*trace]bool{}, applied: map[source.Span]bool{}}
	for _, start := range s.starts() {
		if !s.visited[start] {
			s.start(start)
		}
	}
	return s.result()
}

// survey gathers the builds of a tree.
type survey struct {
	*builder
	builds []Build
	faults []fault
	// done holds the folders that have been built without edits.
	done map[string]bool
	// consumed holds the files that a build stands for, and asIs those that some build leaves as they are.
	consumed, asIs map[string]bool
	// applied holds the patches that have found a target, and whether a build that matters has them.
	applied map[source.Span]bool
	idle    []idlePatch
	traces  map[*trace]bool
}

// start builds a kustomization that nothing takes in, or what a file that nothing takes in deploys.
func (s *survey) start(node string) {
	t := top{survey: s, home: cmp.Or(s.kustomizations[node], node), seen: map[deploymentKey]bool{}}
	l := &layer{builder: s.builder, state: &state{trace: &trace{}}, file: path.Dir(node), folder: path.Dir(node)}
	switch {
	case s.deploys[node]:
		t.deployAll(&state{resources: l.resourcesIn(node), trace: l.trace}, []*state{l.neighbours(node)})
	case !l.isComponent(node):
		t.build(&deployment{folder: node}, nil)
	}
}

// neighbours returns the ConfigMaps and Secrets in the folder of a file that no kustomization lists.
func (l *layer) neighbours(file string) *state {
	s := &state{}
	if !strings.Contains(l.content(file), "substituteFrom") {
		return s
	}
	for _, name := range template.Below(l.tree, l.folder) {
		if path.Dir(name) == l.folder && strings.HasSuffix(path.Ext(name), "ml") && strings.Contains(l.content(name), "kind: ConfigMap") {
			for _, node := range l.parse(name, yaml.Kustomize).documents {
				s.resources = append(s.resources, resource{node: node, id: idOf(node)})
			}
		}
	}
	return s
}

// top is the builds that one start leads to.
type top struct {
	*survey
	home string
	seen map[deploymentKey]bool
}

type deploymentKey struct {
	object id
	folder string
}

// deployAll builds what the objects of a build deploy. Around it are the builds that lead to it.
func (t *top) deployAll(built *state, around []*state) {
	for i := range built.resources {
		for _, d := range t.deploymentsOf(&built.resources[i]) {
			if key := (deploymentKey{d.object.id, d.folder}); !t.seen[key] {
				t.seen[key] = true
				t.build(&d, append(slices.Clip(around), built))
			}
		}
	}
}

func (t *top) build(d *deployment, around []*state) {
	t.steps, t.exceeded = 0, ""
	build := Build{Name: d.folder, Home: cmp.Or(t.kustomizations[d.folder], d.folder)}
	if d.folder == "." {
		build.Name = build.Home
	}
	var built *state
	if len(d.edits.Members()) == 0 {
		built = t.finish(d.folder, t.base(d.folder, nil))
	} else {
		built = t.finish(d.folder, t.fresh(d.folder, nil, d.edit))
	}
	if d.postBuild != nil {
		t.substitute(built, variablesOf(d, around))
	}
	if !d.changesNothing() {
		build.Name, build.Home = d.object.id.name+" in "+strings.TrimSuffix(path.Dir(t.home), "/flux-system"), t.home
		built.trace.steering = append(built.trace.steering, d.object.origin, t.home)
	}
	if !d.changesNothing() || !t.done[d.folder] {
		t.done[d.folder] = t.done[d.folder] || d.changesNothing()
		t.record(build, d.folder, built)
	}
	if t.exceeded == "" {
		t.deployAll(built, around)
	}
}

// record keeps a build if it matters, and notes what became of its files.
func (s *survey) record(build Build, folder string, built *state) {
	o := s.outputsOf(folder, built)
	if s.exceeded != "" {
		s.faults = append(s.faults, fault{Fault: Fault{Kind: TooLarge, Note: source.Note{Span: template.Whole(build.Home), Message: s.exceeded}}})
		// Its bases would each pass the limit again.
		for node := range template.Reachable([]string{folder}, s.edges) {
			s.visited[node], s.asIs[node] = true, true
		}
		return
	}
	known := len(s.faults)
	var resources []string
	for _, t := range built.trace.all() {
		if resources = append(resources, t.consumed...); !s.traces[t] {
			s.traces[t], s.faults, s.idle = true, append(s.faults, t.faults...), append(s.idle, t.idle...)
		}
		for _, name := range t.consumed {
			// A base is not there just for an example or a test.
			s.consumed[name], s.asIs[name] = true, s.asIs[name] || !o.matters || isSample(build.Home) && !isSample(name)
		}
		o.asIs = append(o.asIs, t.dropped...)
		for _, span := range t.applied {
			s.applied[span] = s.applied[span] || o.matters
		}
		build.Steering, build.Shared = append(build.Steering, t.steering...), append(build.Shared, t.shared...)
	}
	files := slices.Concat(resources, build.Steering)
	for i := known; i < len(s.faults); i++ {
		s.faults[i].Files = files
	}
	for _, name := range o.asIs {
		s.asIs[name] = true
	}
	if build.Outputs, build.Doubt = o.all, o.doubt; o.matters {
		slices.Sort(build.Steering)
		build.Steering = slices.Compact(build.Steering)
		s.builds = append(s.builds, build)
	}
}

func isSample(name string) bool { return signs.SampleKind(name) != "" || signs.IsExample(name) }

func (s *survey) result() Result {
	for _, p := range s.idle {
		if _, found := s.applied[p.text]; !found {
			note := source.Note{Span: p.target, Message: "This target selects nothing, so kustomize passes over the patch"}
			s.faults = append(s.faults, fault{Fault: Fault{Kind: Suspect, Note: note}})
		}
	}
	// A patch that several overlays share fails in each, for one cause.
	reported := map[source.Span]bool{}
	s.faults = slices.DeleteFunc(s.faults, func(f fault) bool {
		defer func() { reported[f.Span] = true }()
		return reported[f.Span]
	})
	r := Result{Builds: s.builds, Faults: s.settle(s.faults), Judged: map[string][]source.Span{}, Resources: s.consumed}
	for name := range s.consumed {
		if file, err := s.tree.Read(name); err == nil && !s.asIs[name] {
			r.Judged[name] = []source.Span{file.Text().Span()}
		}
	}
	for span, matters := range s.applied {
		if matters && !span.IsZero() && s.tree.Bears(span.File.Path) {
			r.Judged[span.File.Path] = append(r.Judged[span.File.Path], span)
		}
	}
	return r
}
