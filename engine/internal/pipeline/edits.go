package pipeline

import (
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/memo"
	"github.com/kubevet/kubevet/engine/internal/base/parallel"
	"github.com/kubevet/kubevet/engine/internal/base/paths"
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/all"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/model/step"
	"github.com/kubevet/kubevet/engine/internal/syntax/placeholder"
)

// edits knows which files of the tree edit others, and which markers they replace. It is safe for concurrent use.
type edits struct {
	tree Tree
	// naming has, for a base name, the editing files that mention it, in order.
	naming  map[string][]string
	markers map[string][]placeholder.Marker
	// steps has the steps of each such file, by the base name of what they edit.
	steps memo.Map[string, map[string][]step.Step]
	// templates has the answers of hasTemplate.
	templates memo.Map[string, bool]
}

// mayEdit reports whether a block of a file may hold a step, or a call that replaces text.
func mayEdit(block []byte) bool {
	content := string(block)
	return step.MayEdit(content) || step.MayHoldTasks(content) || strings.Contains(content, "replace(") || strings.Contains(content, "sub(")
}

func newEdits(tree Tree, editors []string) *edits {
	e := &edits{tree: tree, naming: map[string][]string{}, markers: map[string][]placeholder.Marker{}}
	type found struct {
		names   []string
		markers []placeholder.Marker
	}
	for i, in := range parallel.Map(editors, func(editor string) (f found) {
		// A file that cannot be read is reported when it is scanned for components.
		_, _ = tree.Sniff(editor, func(_ string, block []byte) bool {
			f.names, f.markers = append(f.names, fileNamesIn(string(block))...), slices.AppendSeq(f.markers, placeholder.Markers(string(block)))
			return false
		})
		return f
	}) {
		for _, name := range distinct(in.names) {
			e.naming[name] = append(e.naming[name], editors[i])
		}
		for _, m := range in.markers {
			if naming.Program(m.Word) == "" && len(e.markers[m.Word]) < maxEditors && !slices.Contains(e.markers[m.Word], m) {
				e.markers[m.Word] = append(e.markers[m.Word], m)
			}
		}
	}
	return e
}

// fileNamesIn returns the words of a text that may be the base name of a component's file.
func fileNamesIn(content string) (names []string) {
	if !step.MayEdit(content) && !step.MayHoldTasks(content) {
		return nil
	}
	for word := range strings.FieldsFuncSeq(content, func(c rune) bool { return c <= ' ' || strings.ContainsRune("/\"'\\=<>|;,()[]{}", c) }) {
		if strings.IndexByte(word, '.') > 0 || strings.HasPrefix(word, "kube") {
			names = append(names, strings.Clone(word))
		}
	}
	return names
}

// editsView is [edits] as the front ends ask for it.
type editsView struct {
	*edits
	// skipsTasks leaves out what YAML files do to a rendered file, since its renderer has taken those steps in their order.
	skipsTasks bool
}

func (e *edits) all() frontend.Tree         { return editsView{edits: e} }
func (e *edits) besideTasks() frontend.Tree { return editsView{edits: e, skipsTasks: true} }

// Replaces implements [frontend.Tree].
func (e *edits) Replaces(word string, place model.Place) bool {
	return slices.ContainsFunc(e.markers[word], func(m placeholder.Marker) bool {
		return m.File == "" || !place.Embedded || !path.IsAbs(place.Install) || source.HasHole(place.Name) || path.Base(m.File) == place.Name
	})
}

// Find implements [frontend.Tree]. The path is relative to the script's folder or to one above it. A hole, or the folder
// at which Vagrant mounts the tree, may stand for that folder.
func (e *edits) Find(script, target string) *source.File {
	if name, found := e.resolve(script, target); found {
		file, _ := e.tree.Read(name) // if it cannot be read, it is reported by itself
		return file
	}
	return nil
}

func (e *edits) resolve(script, target string) (string, bool) {
	if source.StartsWithHole(target) {
		_, target, _ = strings.Cut(target, "/")
	}
	target = strings.TrimPrefix(target, "/vagrant/")
	for folder := path.Dir(script); target != "" && !path.IsAbs(target); folder = path.Dir(folder) {
		name := path.Join(folder, target)
		if _, found := slices.BinarySearch(e.tree.Paths(), name); found {
			return name, true
		}
		if folder == "." || folder == "/" {
			break
		}
	}
	return "", false
}

// The limits on what is applied to one file. The nearest editors come first.
const (
	maxEditors = 32
	maxEdits   = 256
)

// Edits implements [frontend.Tree].
func (v editsView) Edits(place model.Place) (found []step.Step) {
	names := []string{place.Name}
	if own := path.Base(place.Path); !place.Embedded && own != place.Name {
		names = append(names, own)
	}
	for _, name := range names {
		for _, editor := range nearest(v.naming[name], place.Path, maxEditors) {
			if !place.Embedded && (editor == place.Path || v.skipsTasks && signs.NamesDocuments(path.Ext(editor))) {
				continue
			}
			for _, s := range v.stepsIn(editor)[name] {
				if len(found) < maxEdits && v.means(editor, path.Clean(s.Path.String()), place) {
					found = append(found, s)
				}
			}
		}
	}
	return found
}

// means reports whether a path in an editing file may be that of a file with the same base name.
func (e *edits) means(editor, target string, place model.Place) bool {
	if name, inTree := e.resolve(editor, target); inTree {
		return name == place.Path
	}
	if place.Install != "" {
		return frontend.MayBeSame(target, place.Install)
	}
	// What a script makes from a template of its own is not made from another folder's.
	if folder := path.Dir(editor); folder != "." && !path.IsAbs(target) && !strings.HasPrefix(place.Path, folder+"/") && e.hasTemplate(folder, place.Name) {
		return false
	}
	// Many programs have a file of this name.
	if folder := path.Base(path.Dir(target)); strings.HasPrefix(place.Name, "config.") && path.IsAbs(target) {
		return folder == path.Base(path.Dir(place.Path)) || folder == "root" || folder == "tmp"
	}
	return true
}

// hasTemplate reports whether a template below a folder gives a file of some name.
func (e *edits) hasTemplate(folder, name string) bool {
	return e.templates.Get(path.Join(folder, name), func() bool {
		return slices.ContainsFunc(paths.Below(e.tree.Paths(), folder), func(file string) bool {
			return path.Base(file) != name && all.FrontEnds().PlaceOf(file).Name == name
		})
	})
}

func (e *edits) stepsIn(editor string) map[string][]step.Step {
	return e.steps.Get(editor, func() map[string][]step.Step {
		byName := map[string][]step.Step{}
		if file, err := e.tree.Read(editor); err == nil {
			for _, s := range step.OnOtherFiles(step.InFile(file)) {
				if name := path.Base(s.Path.String()); !s.Span.IsZero() {
					byName[name] = append(byName[name], s)
				}
			}
		}
		return byName
	})
}

// nearest returns up to some number of sorted paths: those below the highest folder above a file that has no more.
func nearest(sorted []string, file string, most int) (near []string) {
	if len(sorted) <= most {
		return sorted
	}
	for folder := path.Dir(file); folder != "." && folder != "/"; folder = path.Dir(folder) {
		below := paths.Below(sorted, folder)
		if len(below) > most {
			sorted = below
			break
		}
		near = below
	}
	if len(near) == 0 {
		return sorted[:most]
	}
	return near
}
