package pipeline

import (
	"slices"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/join/effective"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

func TestAllTheFilesOfAPlanAreJoinedAgainTogether(t *testing.T) {
	output := func(id string) (*rendered, *model.File) {
		file := &model.File{Format: model.Documents}
		return &rendered{Output: template.Output{ID: id}, contents: model.Set{Files: []*model.File{file}}}, file
	}
	from, fromFile := output("from")
	document, documentFile := output("document")
	patch, patchFile := output("patch")
	other, _ := output("other")
	launch := &model.Launch{From: fromFile, Files: []*model.File{fromFile, patchFile}}
	baseline := inputsOf(
		[]*model.Plan{{From: fromFile, Documents: []model.Document{{File: documentFile}}}},
		map[model.LaunchID]digested{{Plan: 1}: {component: &effective.Component{Launch: launch, Files: launch.Files}}},
	)
	for id, want := range map[string][]*rendered{
		"document": {from, patch}, "patch": {from, document}, "new": {from, document, patch}, "other": nil,
	} {
		changed, _ := output(id)
		var kept, gone []*rendered
		for _, f := range []*rendered{from, document, patch, other} {
			if f.ID == id {
				gone = append(gone, f)
			} else {
				kept = append(kept, f)
			}
		}
		if got := affected(baseline, kept, gone, []*rendered{changed}); !slices.Equal(got, want) {
			t.Errorf("a change to %s affects %d files, want %d", id, len(got), len(want))
		}
	}
}
