package mention

import (
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/kustomize"
)

// kustomizations holds, by the folder of each, the files and folders that it names.
type kustomizations map[string][]string

func (x *Index) readKustomizations() kustomizations {
	all := kustomizations{}
	for _, name := range x.tree.Paths() {
		if !kustomize.IsKustomization(name) {
			continue
		}
		if file, err := x.tree.Read(name); err == nil {
			folder := path.Dir(name)
			all[folder] = append(append(all[folder], name), kustomize.Listed(name, file.Content)...)
		}
	}
	return all
}

// users lists the folders of the kustomizations that take in a file, directly or through others.
func (k kustomizations) users(name string) []string {
	var found []string
	for pending := []string{name}; len(pending) > 0; pending = pending[1:] {
		for folder, named := range k {
			if slices.Contains(named, pending[0]) && !slices.Contains(found, folder) {
				found, pending = append(found, folder), append(pending, folder)
			}
		}
	}
	slices.Sort(found)
	return found
}

// Overlays returns the scopes of the kustomizations that take in a file, with their patches and components.
func (x *Index) Overlays(name string) []Scope {
	var scopes []Scope
	all := x.kustomizations()
	for _, folder := range all.users(name) {
		for _, named := range all[folder] {
			if all[named] != nil {
				scopes = append(scopes, Scope{kind: inFolder, path: named})
			} else {
				scopes = append(scopes, File(named))
			}
		}
	}
	return scopes
}

// mayPatch reports whether a patch may be applied to a file. A patch that a kustomization lists applies only to files
// in the same build, unless it is for Flux or Argo CD to apply to another build.
func (k kustomizations) mayPatch(patch *source.File, target string) bool {
	builds := k.users(patch.Path)
	forOthers := strings.Contains(patch.Content, ".fluxcd.io/") || strings.Contains(patch.Content, "argoproj.io/")
	return builds == nil || patch.Path == target ||
		slices.ContainsFunc(k.users(target), func(folder string) bool { return forOthers || slices.Contains(builds, folder) })
}
