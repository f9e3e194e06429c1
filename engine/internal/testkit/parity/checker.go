package parity

import (
	"context"
	"fmt"
	"testing/fstest"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/input/tree"
	"github.com/kubevet/kubevet/engine/internal/pipeline"
	"github.com/kubevet/kubevet/engine/internal/present/wording"
	"github.com/kubevet/kubevet/rules"
)

// Check gives kubevet's errors about a trial's component and files. Those about other components count for
// nothing, as kubeadm does not start what it configures. All trials share the set, so that a rule is compiled once.
func Check(ctx context.Context, set *rules.Set, t Trial) ([]Error, error) {
	files := fstest.MapFS{}
	for name, text := range t.Tree() {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	opened, err := tree.Open(files, tree.Options{})
	if err != nil {
		return nil, err
	}
	minor := catalog.Newest()
	if t.Release.Product == catalog.Kubernetes {
		minor = catalog.Minor(t.Release.Minor)
	}
	target := func(string) catalog.Range { return catalog.Range{From: minor, To: minor} }
	result, err := pipeline.Run(ctx, pipeline.Options{Tree: opened, Rules: set, Target: target})
	if err != nil {
		return nil, err
	}
	if result.Panicked {
		return nil, fmt.Errorf("kubevet panics on %s", t)
	}
	var found []Error
	for _, f := range result.Findings {
		if f.Level() == rules.Error && (f.Component == "" || f.Component == t.Component) {
			line, _ := f.Span.File.Position(f.Span.Start)
			found = append(found, Error{Rule: f.Rule, Message: wording.Message(f), Path: f.Span.File.Path, Line: line})
		}
	}
	return found, nil
}
