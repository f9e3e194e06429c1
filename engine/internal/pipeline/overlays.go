package pipeline

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/parallel"
	"github.com/kubevet/kubevet/engine/internal/base/paths"
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/all"
	"github.com/kubevet/kubevet/engine/internal/judge"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/locate"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/render/kustomize"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/rules"
)

// overlayTree is the tree, with what the front ends have found in its plain files.
type overlayTree struct {
	templateTree
	plain map[string]model.Set
}

func (t overlayTree) Bears(name string) bool {
	set, isPlain := t.plain[name]
	if !isPlain || !set.IsEmpty() {
		return isPlain
	}
	file, err := t.Read(name)
	return err == nil && signs.NamesDocuments(path.Ext(name)) && slices.ContainsFunc(yaml.Split(file.Text()), func(part source.Text) bool {
		h := frontend.Skim(part.String())
		return h.Kind != "" && all.FrontEnds().HasShape(h) && all.FrontEnds().ShapeOf(h).Use != frontend.General
	})
}

func (r *run) buildOverlays(found scan, plain map[string]model.Set, total *partial) (built kustomize.Result) {
	if len(found.relevant) == 0 || len(found.deploying) == 0 && !slices.ContainsFunc(r.options.Tree.Paths(), kustomize.IsKustomization) {
		return built
	}
	defer total.recoverAt(found.relevant[0])
	return kustomize.BuildAll(overlayTree{templateTree{Tree: r.options.Tree, relevant: found.relevant}, plain}, found.deploying)
}

// besideOverlays returns what some plain files hold, without the parts that are judged as built.
func (r *run) besideOverlays(names []string, plain map[string]model.Set, built kustomize.Result) (set model.Set) {
	for _, name := range names {
		judged := built.Judged[name]
		// Of a patch in a form that kubevet reads only in part, more may be found alone than in its target.
		if judged == nil || len(plain[name].Unevaluated) > 0 && !built.Resources[name] {
			set.Add(plain[name])
			continue
		}
		rest := judged[0].File.Without(append(template.Evaluated(name, r.projects...), judged...))
		set.Add(all.FrontEnds().In(r.edits.all()).Rendered(model.Place{Path: name, Name: path.Base(name)}, rest))
	}
	return set
}

// checkOverlays checks the builds, and takes what they stand for out of the plain files' set.
func (r *run) checkOverlays(built kustomize.Result, names []string, plain map[string]model.Set, rest *fileSet) (total partial) {
	if len(built.Builds) == 0 {
		return total
	}
	rest.contents = r.besideOverlays(names, plain, built)
	sets := parallel.Map(built.Builds, func(build kustomize.Build) *fileSet { return r.readOverlay(&build, rest.index) })
	lendObjects(append(slices.Clip(sets), rest))
	for _, part := range parallel.Map(sets, func(files *fileSet) partial { return r.checkOverlay(files, plain) }) {
		total.add(part)
	}
	return total
}

// readOverlay reads a build. Its components are all wanted if a file is selected that says how it is built.
func (r *run) readOverlay(build *kustomize.Build, index *locate.Index) (files *fileSet) {
	wantsAll := slices.ContainsFunc(build.Steering, r.selected)
	files = &fileSet{overlay: build, index: index, wants: func(path string) bool { return wantsAll || r.selected(path) }}
	defer files.failure.recoverAt(build.Home)
	for _, output := range build.Outputs {
		if output.Install == "" {
			output.Place = r.place(output.Path)
		}
		output.Built = true
		files.contents.Add(all.FrontEnds().In(r.edits.all()).Rendered(output.Place, output.Text))
	}
	files.index = index.With(files.contents)
	return files
}

// lendObjects hands each object that uses a name which its own set does not define, as a Cluster does with its class, to
// the only nearest set that defines it.
func lendObjects(sets []*fileSet) {
	type definer struct {
		set  *fileSet
		home string
	}
	homeOf := func(set *fileSet, object *model.Object) string {
		if set.overlay != nil {
			return set.overlay.Home
		}
		return object.File.Path
	}
	definers := map[string][]definer{}
	for _, set := range sets {
		for _, object := range set.contents.Objects {
			if object.Defines != "" {
				definers[object.Defines] = append(definers[object.Defines], definer{set, homeOf(set, object)})
			}
		}
	}
	for _, set := range sets {
		for _, object := range set.contents.Objects {
			if slices.ContainsFunc(definers[object.Uses], func(d definer) bool { return d.set == set }) {
				continue
			}
			var nearest *fileSet
			best := -1
			for _, d := range definers[object.Uses] {
				if near := paths.SharedStart(d.home, homeOf(set, object)); near > best {
					best, nearest = near, d.set
				} else if near == best && nearest != d.set {
					nearest = nil
				}
			}
			if nearest != nil {
				nearest.contents.Objects = append(nearest.contents.Objects, object)
			}
		}
	}
}

func (r *run) checkOverlay(files *fileSet, plain map[string]model.Set) (total partial) {
	build := files.overlay
	defer total.recoverAt(build.Home)
	total = r.checkFileSet(files, nil)
	total.add(files.failure)
	doubt := build.Doubt
	for _, name := range build.Steering {
		if set := plain[name]; !set.IsEmpty() && total.components > 0 {
			total.files = append(total.files, name)
		}
		if slices.ContainsFunc(plain[name].Files, func(file *model.File) bool { return file.Edited }) {
			doubt = cmp.Or(doubt, "a step edits "+name)
		}
	}
	for i := range total.findings {
		if f := &total.findings[i]; f.Subject != nil {
			if f.Overlays = []string{build.Name}; doubt != "" {
				f.AddDoubt(model.Doubt{Kind: model.SetElsewhere, Detail: doubt})
			}
		}
	}
	for i, subject := range total.subjects {
		if at := subject.Version.Stated; at.IsZero() || at.File.Path != subject.Component.Launch.From.Path {
			total.subjects[i].Home = build.Home
		}
	}
	if total.components > 0 {
		total.consulted = build.Steering
	}
	return total
}

// inOverlay returns a node as one of the set's overlay, whose cluster is its own even if another has the same name.
func (s *fileSet) inOverlay(node *model.Node) *model.Node {
	own, cluster := *node, model.Cluster{}
	if node.Cluster != nil {
		cluster = *node.Cluster
	}
	if cluster.Name == cluster.Path {
		cluster.Name = s.overlay.Name
	}
	cluster.Path, own.Cluster = s.overlay.Name, &cluster
	return &own
}

// chosenInOverlay returns the version that the user has set for an overlay, or else for the file that it takes a component from.
func (r *run) chosenInOverlay(build *kustomize.Build, from *model.File, stated model.Version) model.Version {
	own := r.chosenVersion(build.Home)
	statesOwn := !stated.Stated.IsZero() && stated.Stated.File.Path != from.Path
	if !own.IsZero() && (statesOwn && r.options.Planned || own.Range != r.chosenVersion(".").Range) {
		return own
	}
	return r.chosenVersion(from.Path)
}

// nearest returns what the tree states nearest to a launch, or to its overlay. What lies beside a base counts unless the overlay has its own.
func (r *run) nearest(files *fileSet, launch *model.Launch, of model.Distribution) model.Version {
	ofFile := r.versions.Nearest(launch.From.Path, of).Version()
	if files.overlay == nil || liesBeside(launch.From.Path, files.overlay.Home) {
		return ofFile
	}
	isBeside := func(v model.Version, file string) bool {
		return !v.Stated.IsZero() && liesBeside(v.Stated.File.Path, file)
	}
	ofOverlay := r.versions.Nearest(files.overlay.Home, of).Version()
	if isBeside(ofFile, launch.From.Path) && !isBeside(ofOverlay, files.overlay.Home) {
		return ofFile
	}
	return ofOverlay
}

// liesBeside reports whether a file lies in the folder of another, at any depth.
func liesBeside(name, other string) bool {
	return strings.HasPrefix(name, strings.TrimSuffix(other, path.Base(other)))
}

// reportOverlayFaults reports those that a selected file has a part in. A text that does not parse may have been reported already.
func (r *run) reportOverlayFaults(faults []kustomize.Fault, total *partial) {
	for _, fault := range faults {
		finding := judge.Malformed(fault.Span, rules.Error, fault.Message)
		isReported := func(f judge.Finding) bool { return f.Rule == judge.SyntaxError && f.Span.File == fault.Span.File }
		switch {
		case !r.selected(fault.Span.File.Path) && !slices.ContainsFunc(fault.Files, r.selected):
			continue
		case fault.Kind == kustomize.Malformed && slices.ContainsFunc(total.findings, isReported):
			continue
		case fault.Kind == kustomize.TooLarge:
			finding = judge.Unchecked(fault.Span, fault.Message)
		case fault.Kind == kustomize.Refused:
			finding = judge.Unbuilt(fault.Span, rules.Error, fault.Message)
		case fault.Kind == kustomize.Suspect:
			finding = judge.Unbuilt(fault.Span, rules.Warning, fault.Message)
		}
		total.report(finding)
	}
}
