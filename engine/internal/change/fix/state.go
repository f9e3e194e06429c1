package fix

import (
	"maps"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/change/edit"
	"github.com/kubevet/kubevet/engine/internal/input/tree"
	"github.com/kubevet/kubevet/engine/internal/join/effective"
	"github.com/kubevet/kubevet/engine/internal/pipeline"
)

// Checker checks a tree, and shows each component to observe.
type Checker func(tree pipeline.Tree, observe func(*effective.Component)) (pipeline.Result, error)

// State is a tree with some changes made in memory, and what a check finds in it.
type State struct {
	pipeline.Result
	*Survey
	draft   draft
	checker Checker
}

// Start checks a tree as it is.
func Start(files *tree.Tree, checker Checker) (*State, error) {
	return newState(draft{Tree: files, edited: map[string]*source.File{}}, checker)
}

func newState(d draft, checker Checker) (*State, error) {
	s := &State{Survey: NewSurvey(d), draft: d, checker: checker}
	s.launches = map[launch]*observed{}
	var err error
	s.Result, err = checker(d, s.Observe)
	return s, err
}

// with checks the tree with more changes, which must fit in one batch.
func (s *State) with(changes []*Change) (*State, error) {
	var batch edit.Batch
	for _, change := range changes {
		batch.Add(change.Splices)
	}
	d := draft{Tree: s.draft.Tree, edited: maps.Clone(s.draft.edited)}
	for _, file := range batch.Apply() {
		d.edited[file.Path] = file
	}
	return newState(d, s.checker)
}

// draft lays edited files over a tree.
type draft struct {
	*tree.Tree
	// edited holds them by the path that links lead to.
	edited map[string]*source.File
}

func (d draft) Read(path string) (*source.File, error) {
	if file := d.edited[d.Resolve(path)]; file != nil {
		return file, nil
	}
	return d.Tree.Read(path)
}

func (d draft) Sniff(path string, relevant func(path string, head []byte) bool) (bool, error) {
	if file := d.edited[d.Resolve(path)]; file != nil {
		return relevant(path, []byte(file.Content)), nil
	}
	return d.Tree.Sniff(path, relevant)
}
