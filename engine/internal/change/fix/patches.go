package fix

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/change/edit"
	"github.com/kubevet/kubevet/engine/internal/change/mention"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// patchRisk returns an error if a patch that finds its target by a path would find something else after the change.
func (p *planner) patchRisk() error {
	if p.Launch.Launcher != model.ByPod && p.Launch.Launcher != model.ByKubeadm && len(p.movedKeys) == 0 {
		return nil
	}
	for _, pointer := range p.survey.pointersInto(p.Launch.From.Path) {
		if p.breaksPointer(pointer) {
			return fmt.Errorf("the patch at %s would no longer find the same item", at(pointer.Span))
		}
	}
	return nil
}

// overlayRisk returns an error if kustomize or Flux copies the edited text to other places too.
func (p *planner) overlayRisk() error {
	for _, shared := range p.change.Finding.Grounds.Shared {
		if slices.ContainsFunc(p.places(), shared.Overlaps) {
			return fmt.Errorf("the build may put the text at %s in other places too", at(shared))
		}
	}
	return nil
}

// rewriteRisk returns an error if a script or task edits a file by searching for a flag that the change takes away.
func (p *planner) rewriteRisk() error {
	for _, flag := range p.movedFlags {
		for _, line := range p.survey.mentions.Rewrites(p.nearby(), "--"+flag) {
			if !slices.ContainsFunc(p.places(), line.Overlaps) {
				return fmt.Errorf("%s looks for --%s, to edit a file", at(line), flag)
			}
		}
	}
	return nil
}

func (p *planner) breaksPointer(pointer mention.Pointer) bool {
	switch {
	case slices.ContainsFunc(p.movedKeys, func(key string) bool { return slices.Contains(pointer.Steps, key) }):
		return true
	case p.Launch.Launcher == model.ByKubeadm:
		return p.breaksKubeadmPointer(pointer)
	case p.Launch.Container == nil || p.isForAnother(pointer):
		return false
	case strings.Contains(pointer.Span.File.Path, "+json.") && !p.Launch.From.Patch:
		// kubeadm applies it to what it generates, and not to a pod of the tree.
		return false
	}
	return slices.ContainsFunc([]string{"command", "args"}, func(list string) bool {
		index, indexed := pointer.Index(list)
		items := p.Launch.Container.Spec.Get(list).Elements()
		return indexed && slices.ContainsFunc(items[:min(index+1, len(items))], p.shifts)
	})
}

// shifts reports whether the change takes an item out of its list, or puts another before it.
func (p *planner) shifts(item *yaml.Node) bool {
	return slices.ContainsFunc(p.change.Splices, func(splice edit.Splice) bool {
		removes := splice.Span.End-splice.Span.Start-len(splice.Text) >= item.Value.Len() || strings.Contains(splice.Span.String(), "\n")
		return item.Raw.Uses(splice.Span) && (p.addsFlag || removes)
	})
}

// breaksKubeadmPointer is breaksPointer for patches of kubeadm's configuration, and of the command lines that kubeadm
// generates, whose flags it orders itself.
func (p *planner) breaksKubeadmPointer(pointer mention.Pointer) bool {
	if index, indexed := pointer.Index("command"); indexed {
		return index > 0 && (len(p.movedFlags) > 0 && !p.isForAnother(pointer) || p.migrates)
	}
	// Only Cluster API has the configuration inside an object.
	if slices.Contains(pointer.Steps, "spec") != (p.Launch.Provider == model.ClusterAPI) {
		return false
	}
	for component, section := range extraArgs {
		list := section[len(section)-1]
		if !slices.Contains(pointer.Steps, section[0]) || !slices.Contains(pointer.Steps, list) {
			continue
		}
		name, _ := pointer.After(list)
		_, indexed := pointer.Index(list)
		return p.migrates || component == p.Name && (indexed && len(p.movedFlags) > 0 || slices.Contains(p.movedFlags, name))
	}
	return false
}

// isForAnother reports whether a patch is named after another component, as kubeadm's are.
func (p *planner) isForAnother(pointer mention.Pointer) bool {
	for _, component := range catalog.WithRole(catalog.ControlPlaneDaemon) {
		if strings.HasPrefix(path.Base(pointer.Span.File.Path), string(component)) {
			return component != p.Name
		}
	}
	return false
}
