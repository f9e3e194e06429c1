package signs

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/catalog"
)

// kindsByGroup holds the kinds of configuration in each API group of the components.
var kindsByGroup = sync.OnceValue(func() map[string][]string {
	kinds := map[string][]string{}
	for _, kind := range catalog.KindNames() {
		for _, apiVersion := range catalog.APIVersions(kind) {
			if group := GroupOf(apiVersion); group != "" && !slices.Contains(kinds[group], kind) {
				kinds[group] = append(kinds[group], kind)
			}
		}
	}
	return kinds
})

// GroupOf returns the API group in an apiVersion.
func GroupOf(apiVersion string) string {
	if group, _, ok := strings.Cut(apiVersion, "/"); ok {
		return group
	}
	return ""
}

// Groups lists those groups in order.
var Groups = sync.OnceValue(func() []string { return slices.Sorted(maps.Keys(kindsByGroup())) })

// KindsOf returns the kinds of one of those groups, and nil for any other group.
func KindsOf(group string) []string { return kindsByGroup()[group] }
