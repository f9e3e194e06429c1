package frontend

import (
	"path"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/step"
)

// Tree is what the other files of the tree mean for the one that is read. It is safe for concurrent use.
type Tree interface {
	// Find returns the file of the tree that a script means by a path, or nil.
	Find(script, path string) *source.File
	// Edits returns the steps that may change a file, at a time that is not known.
	Edits(place model.Place) []step.Step
	// Replaces reports whether a word of a file is a marker, for which a value is put in.
	Replaces(word string, place model.Place) bool
}

// In returns the list for the files of a tree.
func (l *List) In(tree Tree) *List {
	within := *l
	within.tree = tree
	return &within
}

// blurEdits makes unknown what the steps elsewhere in the tree may change in a file.
func (r *Reader) blurEdits(file *model.File) {
	if r.tree == nil || file.Name == "" {
		return
	}
	followed := file.Edited
	for _, s := range r.tree.Edits(file.Place) {
		if followed && s.Span.File.Path == file.Path {
			continue
		}
		if after := r.afford(s, file.Text).Apply(file.Text); after.String() != file.Text.String() {
			file.Text, file.Edited = after, true
		}
	}
}

func (r *Reader) isLost(file *model.File) bool {
	_, _, lost := step.Lost(file.Text)
	return lost
}

// readLost reports a file of which a step leaves nothing known, if it was a component's before.
func (r *Reader) readLost(file *model.File) bool {
	at, before, _ := step.Lost(file.Text)
	trial := Reader{List: r.In(nil), depth: r.depth}
	earlier := &model.File{Place: file.Place, Text: before}
	if !trial.read(earlier) || !earlier.Ours && !StartsComponent(earlier) {
		return false
	}
	if at.IsZero() || !file.Embedded && at.File.Path != file.Path {
		// The step may lie in a file that is not selected.
		at = before.Slice(0, min(1, before.Len())).Span().Or(at)
	}
	r.Unevaluated(at, "a step that kubevet cannot follow edits "+source.Display(file.Name))
	file.Text, file.Format, file.Opaque, file.Edited = source.Text{}, earlier.Format, true, true
	r.Keep(file)
	return true
}

// MayBeSame reports whether two clean paths may name one file. Each may be relative to any folder, and may have holes or wildcards.
func MayBeSame(a, b string) bool {
	covers := func(pattern, name string) bool {
		for strings.HasPrefix(pattern, "../") || strings.HasPrefix(pattern, "~/") {
			_, pattern, _ = strings.Cut(pattern, "/")
		}
		hole := source.Hole("any", source.Span{}).String()
		if pattern = strings.ReplaceAll(pattern, "*", hole); !path.IsAbs(pattern) && !source.StartsWithHole(pattern) {
			pattern = hole + "/" + pattern
		}
		return source.CouldEqual(pattern, "/"+strings.TrimPrefix(name, "/"))
	}
	return covers(a, b) || covers(b, a)
}
