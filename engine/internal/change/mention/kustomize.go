package mention

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/memo"
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/kustomize"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// kustomizations says which of them name which files and folders. Each is known by its folder.
type kustomizations struct {
	named, namedBy map[string][]string
	allUsers       memo.Map[string, []string]
}

func (x *Index) readKustomizations() *kustomizations {
	k := &kustomizations{named: map[string][]string{}, namedBy: map[string][]string{}}
	for _, name := range x.tree.Paths() {
		if !kustomize.IsKustomization(name) {
			continue
		}
		if file, err := x.tree.Read(name); err == nil {
			folder := path.Dir(name)
			for _, named := range append(kustomize.Listed(name, file.Content), name) {
				k.named[folder], k.namedBy[named] = append(k.named[folder], named), append(k.namedBy[named], folder)
			}
		}
	}
	return k
}

// users lists in order the folders of the kustomizations that take in a file, directly or through others.
func (k *kustomizations) users(name string) []string {
	return k.allUsers.Get(name, func() []string { return slices.Sorted(maps.Keys(template.Reachable(k.namedBy[name], k.namedBy))) })
}

// Overlays returns the scopes of the kustomizations that take in a file, with their patches and components.
func (x *Index) Overlays(name string) []Scope {
	var scopes []Scope
	all := x.kustomizations()
	for _, folder := range all.users(name) {
		for _, named := range all.named[folder] {
			if all.named[named] != nil {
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
func (k *kustomizations) mayPatch(patch *source.File, target string) bool {
	builds := k.users(patch.Path)
	forOthers := strings.Contains(patch.Content, ".fluxcd.io/") || strings.Contains(patch.Content, "argoproj.io/")
	return builds == nil || patch.Path == target ||
		slices.ContainsFunc(k.users(target), func(folder string) bool { return forOthers || slices.Contains(builds, folder) })
}
