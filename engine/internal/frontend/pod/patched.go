package pod

import (
	"regexp"
	"slices"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// ReadPatched reads a whole static pod that a tool has generated and patched. It returns the launch of
// a component, or nil if the pod no longer runs that, and the pod's faults. Those in what was generated have no place.
func ReadPatched(file *model.File, root *yaml.Node, component catalog.Component) (*model.Launch, []model.Remark) {
	if len(root.Members()) == 0 {
		return nil, nil
	}
	p := &pod{Reader: &frontend.Reader{}, file: file, spec: root.Get("spec"), static: true, whole: true}
	faults := slices.Concat(p.shapeFaults(root, []string{"spec"}), decodingFaults(root))
	p.containers()
	for _, launch := range p.Set.Launches {
		if launch.Component == component {
			return launch, append(faults, launch.Remarks...)
		}
	}
	return nil, faults
}

var quantity = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*[+-]?[0-9.]+(?:[numkMGTPE]|[KMGTPE]i|[eE][+-]?[0-9]+)?\s*$`)
})

// decodingFaults remarks on the labels, annotations and resources that do not decode into their types.
func decodingFaults(root *yaml.Node) []model.Remark {
	var c shapeCheck
	for _, entry := range slices.Concat(root.Get("metadata", "labels").Members(), root.Get("metadata", "annotations").Members()) {
		c.field(entry, podField{kind: yaml.String})
	}
	for _, container := range root.Get("spec", "containers").Elements() {
		for _, entry := range slices.Concat(container.Get("resources", "limits").Members(), container.Get("resources", "requests").Members()) {
			if value := entry.Value; value.Is(yaml.String) && value.Value.Known() && !quantity().MatchString(value.String()) {
				c.add(mistypedKey, entry.Key, "a quantity, such as 500m or 1Gi")
			}
		}
	}
	return c.faults
}
