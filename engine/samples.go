package engine

import (
	"path"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/judge"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
)

// doubtSamples keeps the findings in test fixtures, expected outputs and backups from being errors or being fixed, unless the user has named them.
func (r *run) doubtSamples(findings []judge.Finding) {
	for i := range findings {
		f := &findings[i]
		kind := r.sampleKind(f.Span.File.Path)
		kindOf := func(l model.LaunchID) string {
			if overlay := l.Node.ClusterPath; r.sampleKind(l.Path) == "" && slices.Contains(f.Overlays, overlay) {
				return r.sampleKind(path.Join(overlay, "kustomization.yaml"))
			}
			return r.sampleKind(l.Path)
		}
		if kind == "" && len(f.Launches) > 0 && !slices.ContainsFunc(f.Launches, func(l model.LaunchID) bool { return kindOf(l) == "" }) {
			kind = kindOf(f.Launches[0])
		}
		if kind != "" {
			f.AddDoubt(model.Doubt{Kind: model.InSample, Detail: kind})
			f.Fix = nil
		}
	}
}

func (r *run) sampleKind(file string) string {
	if kind := signs.SampleKind(file); kind != "" && !r.namesSample(file) {
		return kind
	}
	return ""
}

// namesSample reports whether the user has named a file, or a folder above it that holds only samples. A folder that
// merely has some below it does not count.
func (r *run) namesSample(file string) bool {
	for folder := path.Dir(file); folder != "." && folder != "/"; folder = path.Dir(folder) {
		inside := path.Join(folder, "file")
		if _, isBackup := signs.BackupOf(inside); r.named[folder] && (isBackup || signs.SampleKind(inside) != "") {
			return true
		}
	}
	return r.named[file]
}
