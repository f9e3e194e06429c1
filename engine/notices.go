package engine

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/frontend/all"
	"github.com/kubevet/kubevet/engine/internal/input/workspace"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/pipeline"
	"github.com/kubevet/kubevet/engine/internal/render/projects"
)

// passedOver tells a user that nothing was recognised, at all or in a file that was named.
func (r *run) passedOver(result pipeline.Result) []string {
	if r.named == nil {
		if len(result.Files) > 0 || len(result.Findings) > 0 {
			return nil
		}
		return []string{"No component's configuration was recognised."}
	}
	read := map[string]bool{}
	for _, file := range slices.Concat(result.Files, result.Consulted) {
		read[file.Path] = true
	}
	for _, finding := range result.Findings {
		read[finding.Span.File.Path] = true
	}
	var unrecognised, excluded []string
	for _, name := range slices.Sorted(maps.Keys(r.named)) {
		files := r.tree.Within(name)
		if r.tree.Excludes(name) {
			excluded = append(excluded, name)
		} else if !slices.ContainsFunc(files, func(file string) bool { return read[r.tree.Resolve(file)] }) {
			unrecognised = append(unrecognised, name)
		}
	}
	return slices.Concat(
		noticeAbout(unrecognised, "No component's configuration was recognised in %s."),
		noticeAbout(excluded, "An exclude pattern leaves out %s."))
}

// unreadSettings tells of settings that a user may take to apply: those below the root, or with another ending.
func (r *run) unreadSettings() []string {
	if r.options.Settings != nil {
		return nil
	}
	var names []string
	for _, name := range r.tree.Paths() {
		if name == ".kubevet.yml" || strings.HasSuffix(name, "/"+workspace.SettingsFile) && r.selected(name) {
			names = append(names, name)
		}
	}
	return noticeAbout(names, "Settings are read only from "+workspace.SettingsFile+" in the root, and not from %s.")
}

// ignoredFiles tells of configuration that git ignores, such as a private inventory. A clean result says nothing about it.
func (r *run) ignoredFiles(result pipeline.Result) []string {
	ignored := slices.DeleteFunc(r.tree.Ignored(), func(name string) bool { return !r.selected(name) })
	var names []string
	if result.Components > 0 && len(ignored) > 0 {
		names = projects.ValueFiles(r.tree.Paths(), ignored)
	}
	for _, name := range slices.DeleteFunc(ignored, signs.IsSourceOrProse) {
		// Without an extension, a component's name is likely its program.
		if place := all.FrontEnds().PlaceOf(name); place.Install != "" || all.FrontEnds().NamesComponent(place.Name) && path.Ext(place.Name) != "" {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return noticeAbout(slices.Compact(names), "Not checked, as .gitignore leaves them out: %s. Name them to check them, or exclude them.")
}

func (r *run) strayDrafts() []string {
	return noticeAbout(r.tree.Drafts(), "A run that was killed left drafts, which are not read and can be deleted: %s.")
}

func noticeAbout(names []string, format string) []string {
	const most = 3
	if len(names) == 0 {
		return nil
	}
	list := strings.Join(names[:min(len(names), most)], ", ")
	if len(names) > most {
		list += fmt.Sprintf(" and %d more", len(names)-most)
	}
	return []string{fmt.Sprintf(format, list)}
}
