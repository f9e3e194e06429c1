package engine

import "github.com/kubevet/kubevet/engine/internal/catalog"

// ComponentNames lists the values that the Name of a [Component] can have.
func ComponentNames() []string {
	var names []string
	for _, component := range catalog.Components() {
		names = append(names, string(component.Name))
	}
	return names
}
